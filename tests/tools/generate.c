// SPDX-License-Identifier: GPL-2.0
/* Prints one round of generated scenarios, for a made-up machine that has everything. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "scenario/features.h"

static void check_round_trip(const struct step *step)
{
	static struct scenario again;
	char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	print_step(out, step);
	fclose(out);
	again.nr_steps = 0;
	if (parse_steps(text, &again) || again.nr_steps != 1 || again.steps->verb != step->verb ||
	    memcmp(again.steps->with, step->with, sizeof(step->with)) != 0)
		die("\"%s\" does not read back as it was", text);
	puts(text);
	free(text);
}

int main(int argc, char **argv)
{
	static struct stage everything = { .setting = { .cpus = { -1, 0, 1 } },
					   .on_overlay = "/overlay",
					   .cgroups = "/cgroup",
					   .has_uring = true,
					   .has_bpf = true,
					   .can_fail_allocations = true,
					   .can_exec_setgid = true,
					   .saved = { [ONLINE] = { .value = "1" } } };
	static struct facts facts = { .release = INT_MAX,
				      .free_counters = 6,
				      .max_precise = 2,
				      .has_branch_stack = true,
				      .pauses_trace = true,
				      .samples_trace = true };
	static struct planner planner;
	static struct scenario scenario;
	struct theme theme;
	uint64_t pairs;

	if (argc != 2)
		die("usage: generate SEED");
	stage = &everything;
	for_each(kind, everything.kinds, NR_KINDS)
		kind->is_there = true;
	pairs = list_features(&facts, 2);
	planner.random = parse_decimal(argv[1]);
	begin_round(&planner, 2, NULL);
	while (next_theme(&planner, &theme)) {
		compose(&theme, &facts, random_below(&planner.random, UINT64_MAX), &scenario);
		print_heading(stdout, &everything.setting.counter);
		puts("");
		for_each(step, scenario.steps, scenario.nr_steps)
			check_round_trip(step);
	}
	printf("# planned %" PRIu64 " of %" PRIu64 "\n", planner.planned.count, pairs);
	return 0;
}
