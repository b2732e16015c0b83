// SPDX-License-Identifier: GPL-2.0
/* Each event reports what its own counter gained. */
#include "bench/bench.h"

FILE_ORDER(1);

static void check_exact_counts(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct bench *bench = bench_set_up(&control, REPORT_STRAYS);

	bench_fill(bench);
	for_each_running(event, bench) {
		happen(event, 2000);
		expect_counts(bench, "after one counter has moved");
	}
	expect_counts(bench, "on a second read");
	for_each_running(event, bench)
		happen(event, 0x12345670 & top_value(event->counter->width - 1));
	expect_counts(bench, "after a large step");
}

RULE({
	.id = "exact-counts",
	.says = "Each event reports what its own counter gained, times the scale, and "
		"nothing of its neighbours'.",
	.source = "include/linux/perf_event.h: read",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Check the counter's offset, prev_count, and the mask and scale of the "
	       "difference.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_exact_counts,
});
