// SPDX-License-Identifier: GPL-2.0
/* It runs in a child, which the kernel may hang or kill. */
static int play(const struct scenario *scenario)
{
	const struct step *last = &scenario->steps[scenario->nr_steps - 1];
	struct observation seen;
	bool was_seen;

	if (!play_begin())
		return EXIT_USAGE;
	for (const struct step *step = scenario->steps; step < last; step++) {
		print_step(stdout, step);
		puts(step->verb != DO_EXPECT && play_step(step)->was_skipped ? "  # skipped" : "");
		fflush(stdout);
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

int main(void)
{
	static struct scenario scenario;
	struct setting setting = { .cpus = { -1, -1, -1 },
				   .may_disrupt = !geteuid(),
				   .may_unplug = true,
				   .timeout_ms = 10000 };
	const char *obstacle;
	int found = FIRST_CPU, status = 0;
	cpu_set_t allowed;
	pid_t player;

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
	player = fork();
	if (!player)
		exit(play(&scenario));
	for (int ms = 0; !waitpid(player, &status, WNOHANG); ms += 10) {
		if (ms > 6 * setting.timeout_ms && !kill(player, SIGKILL)) {
			status = SIGKILL;
			break;
		}
		usleep(10000);
	}
	stage_close();
	return player < 0 ? EXIT_USAGE : WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED;
}
