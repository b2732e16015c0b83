// SPDX-License-Identifier: GPL-2.0
/* Each event reports what its own counter gained, whatever else happens. */
#include "bench/checks.h"

FILE_ORDER(1);

static void exact_counts(const struct pmu *pmu)
{
	check_exact_counts(pmu);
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
	.check = exact_counts,
});

RULE({
	.id = "programs",
	.says = "Starting an event puts its code in a counter and enables it, and "
		"stopping it disables that counter.",
	.source = "include/linux/perf_event.h: start, stop",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Check the control register's offset, shift and mask.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_programs,
});

RULE({
	.id = "wraps",
	.says = "No count is lost or invented when a counter passes 32 bits, or wraps.",
	.source = "include/linux/perf_event.h: read",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Read all of the counter, and take the difference modulo its width.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_wraps,
});

static void restarts(const struct pmu *pmu)
{
	check_restarts(full_bench(pmu));
}

RULE({
	.id = "restarts",
	.says = "No count is lost or invented when events are stopped and started again.",
	.source = "include/linux/perf_event.h: PERF_EF_UPDATE, PERF_EF_RELOAD",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Read the counter in stop(), and make prev_count agree with it in "
	       "start().",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = restarts,
});

RULE({
	.id = "stop-spares-others",
	.says = "Stopping one event leaves the others counting.",
	.source = "include/linux/perf_event.h: stop, pmu_disable",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Change only the event's own bits of a shared control register.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_stop_spares_others,
});

RULE({
	.id = "start-spares-others",
	.says = "Starting one event leaves the others' counts as they were.",
	.source = "include/linux/perf_event.h: start",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Reset only the event's own counter, or take its value as prev_count.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_start_spares_others,
});

RULE({
	.id = "polls",
	.says = "A counter of 32 bits or fewer that has no interrupt is read before it "
		"can wrap.",
	.source = "include/linux/perf_event.h: read",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Keep an hrtimer running while any event is active.",
	.applies = must_be_polled,
	.needs = PLAYS_REGISTERS,
	.check = check_polls,
});
