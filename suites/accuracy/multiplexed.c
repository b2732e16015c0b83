// SPDX-License-Identifier: GPL-2.0
/* A count that is scaled up by its times comes close to the true one. */
#include <sys/prctl.h>

#include "judge.h"
#include "probes/control.h"
#include "probes/instructions.h"
#include "workloads/workload.h"

FILE_ORDER(2);

#define ROUNDS_PER_STEP 1000000

struct copy {
	int fd;
	struct reading first, last;
};

static bool all_have_run(struct copy *copies, int count)
{
	bool have_run = true;

	for_each(copy, copies, count) {
		copy->last = counter_read(copy->fd);
		have_run &= copy->last.time_running - copy->first.time_running >=
			    LEAST_RUNNING_FOR_ESTIMATE_NS;
	}
	return have_run;
}

static uint64_t scaled_gain(const struct copy *copy)
{
	return (uint64_t)((double)(copy->last.count - copy->first.count) *
			  (double)(copy->last.time_enabled - copy->first.time_enabled) /
			  (double)(copy->last.time_running - copy->first.time_running));
}

static uint64_t distance(uint64_t one, uint64_t other)
{
	return one > other ? one - other : other - one;
}

static uint64_t undisturbed_step_us(void)
{
	uint64_t least = UINT64_MAX;

	for (int attempt = 0; attempt < RUNS_FOR_LEAST; attempt++) {
		uint64_t taken = -thread_time_us();

		spin(ROUNDS_PER_STEP);
		taken += thread_time_us();
		least = taken < least ? taken : least;
	}
	return least;
}

/*
 * Sets the true number of instructions, and the estimate that is furthest from it. Returns the
 * percentage of its time that the loop would have needed with no events.
 */
static uint64_t estimate(const struct probe *probe, int count, struct comparison *worst)
{
	uint64_t step_us = undisturbed_step_us(), needed_us = 0, start, taken_us;
	struct wait wait = { .timeout = TIMEOUT_ESTIMATE };
	struct copy copies[2 * MAX_EVENTS_AT_ONCE];
	bool have_run = false;

	for_each(copy, copies, count)
		copy->fd = open_control(probe);
	prctl(PR_TASK_PERF_EVENTS_ENABLE);
	/* The first events run while the others are enabled, which in a guest takes long. */
	for_each(copy, copies, count)
		copy->first = counter_read(copy->fd);
	start = thread_time_us();
	worst->whole = 0;
	while (!have_run && wait_step(&wait)) {
		spin(ROUNDS_PER_STEP);
		worst->whole += (uint64_t)ROUNDS_PER_STEP * spin_instructions;
		needed_us += step_us;
		have_run = all_have_run(copies, count);
	}
	taken_us = thread_time_us() - start;
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	if (!have_run) {
		skip_if_held(probe->pmu, ANY_INTERFERENCE);
		rule_skip("the events do not all get a turn within %u s; see the rule on "
			  "multiplexing, and " MUX_INTERVAL,
			  TIMEOUT_ESTIMATE.least_us / 1000000);
	}
	worst->count = worst->whole;
	for_each(copy, copies, count) {
		uint64_t scaled = scaled_gain(copy);

		if (distance(scaled, worst->whole) > distance(worst->count, worst->whole))
			worst->count = scaled;
		probe_close(copy->fd);
	}
	return 100 * needed_us / (taken_us ?: 1);
}

static void check_multiplexed(const struct pmu *pmu)
{
	struct comparison best = { .bound = bound_of(OF_ESTIMATES), .pmu = pmu };
	struct probe probe = working_event(pmu, THAT_COUNTS | FOR_INSTRUCTIONS);
	int copies = 2 * usable_counters(&probe);
	uint64_t in_loop = 0;

	if (!spin_instructions)
		rule_skip("there is no loop of a known length for this architecture");
	if (!copies)
		end_without_counter(&probe, -1, ANY_INTERFERENCE);
	probe.attr.pinned = 0;
	probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	/* Time that a hypervisor takes, or a change of clock speed, may spoil one attempt. */
	for (int attempt = 0; attempt < ATTEMPTS_WHEN_DISTURBED; attempt++) {
		struct comparison latest = best;
		uint64_t percent = estimate(&probe, copies, &latest);

		rule_progress();
		if (!attempt || judge(&latest) < judge(&best)) {
			best = latest;
			in_loop = percent;
		}
		if (judge(&best) == WITHIN_BOUNDS)
			break;
	}
	rule_measure("events", copies);
	rule_measure("instructions", best.whole);
	rule_measure("percent-in-loop", in_loop);
	if (judge(&best) != WITHIN_BOUNDS && in_loop < LEAST_PERCENT_IN_LOOP)
		rule_skip("switching the counters takes too much of the time for an estimate to "
			  "hold, as it can in a guest");
	report(&best, "worst-estimate", "instructions, on twice as many events as counters", "");
}

RULE({
	.id = "multiplexed",
	.says = "With twice as many events as counters, each count, scaled by its times, "
		"comes close to the true one.",
	.source = "include/uapi/linux/perf_event.h: PERF_FORMAT_TOTAL_TIME_RUNNING",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Keep the count when an event leaves its counter, and its running time "
	       "when it has none.",
	.applies = offers_instructions,
	.needs = REAL_HARDWARE,
	.check = check_multiplexed,
});
