// SPDX-License-Identifier: GPL-2.0
/* It runs in a child, which the kernel may hang or kill. */
static int play(const struct scenario *scenario, bool shows_steps)
{
	const struct step *last = &scenario->steps[scenario->nr_steps - 1];
	struct observation seen;
	bool was_seen, is_skipped;

	if (!play_begin())
		return EXIT_USAGE;
	for (const struct step *step = scenario->steps; step < last; step++) {
		if (shows_steps)
			print_step(stdout, step);
		is_skipped = step->verb != DO_EXPECT && play_step(step)->was_skipped;
		if (shows_steps)
			puts(is_skipped ? "  # skipped" : "");
		fflush(stdout);
		/* A flaw, such as a hang, need not come at the same step in each play. */
		if (IS_FLAW(last->with[QUANTITY]) && find_expected(last, &seen) &&
		    !meets(&seen, last->with[LEAST], last->with[MOST]))
			break;
	}
	was_seen = find_expected(last, &seen);
	if (play_end() == seen.quantity && seen.quantity >= FLAW_SPLAT)
		seen.value = 1;
	was_seen |= seen.quantity >= FLAW_SPLAT;
	print_step(stdout, last);
	fputs(was_seen ? "  # saw " : "  # nothing could be seen", stdout);
	if (was_seen)
		print_quantity(stdout, seen.quantity, seen.value);
	puts("");
	return was_seen ? !meets(&seen, last->with[LEAST], last->with[MOST]) : EXIT_USAGE;
}

static int play_in_child(const struct scenario *scenario, bool shows_steps)
{
	pid_t player = fork();
	int status = 0;

	if (player < 0)
		return EXIT_USAGE;
	if (!player)
		exit(play(scenario, shows_steps));
	for (int ms = 0; !waitpid(player, &status, WNOHANG); ms += 10) {
		if (ms > 6 * stage->setting.timeout_ms && !kill(player, SIGKILL))
			return EXIT_FAILED;
		usleep(10000);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED;
}

/* The scheduler can hide a defect in one play, and a busy machine can fake one. */
static int decide(const struct scenario *scenario)
{
	enum quantity quantity = scenario->steps[scenario->nr_steps - 1].with[QUANTITY];
	int wanted = quantity >= FLAW_DEATH ? 1 : REPEATS_OF_EXACT_FAILURE, failures = 0;

	for (int try = 0; try < ATTEMPTS_IN_REPRODUCER && failures < wanted; try++) {
		int status = play_in_child(scenario, !try);

		if (status == EXIT_USAGE)
			return status;
		failures += status == EXIT_FAILED;
	}
	return failures == wanted;
}

int main(void)
{
	static struct scenario scenario;
	struct setting setting = { .cpus = { -1, -1, -1 },
				   .may_disrupt = !geteuid(),
				   .may_unplug = true,
				   .timeout_ms = 10000 };
	const char *obstacle;
	int found = FIRST_CPU, status;
	cpu_set_t allowed;

	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (int cpu = 0; cpu < CPU_SETSIZE && found <= SECOND_CPU; cpu++)
		if (CPU_ISSET(cpu, &allowed))
			setting.cpus[found++] = cpu;
	obstacle = parse_heading(heading, &setting.counter) ?:
			   parse_steps(steps, &scenario)    ?:
							      stage_open(&setting);
	if (obstacle) {
		puts(obstacle);
		return EXIT_USAGE;
	}
	status = decide(&scenario);
	stage_close();
	return status;
}
