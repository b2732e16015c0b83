// SPDX-License-Identifier: GPL-2.0
/* A loop of a known length counts that many instructions. */
#include <inttypes.h>

#include "probes/control.h"
#include "probes/instructions.h"
#include "workloads/workload.h"

#define ROUNDS 20000

/* The latest runs of one loop. */
struct runs {
	uint64_t counts[RUNS_FOR_MAJORITY];
	uint64_t least; /* of all attempts: interrupts and a busy host only ever add */
};

static void run_loop(const struct probe *probe, int fd, unsigned long rounds, struct runs *runs)
{
	for_each(count, runs->counts, RUNS_FOR_MAJORITY) {
		counter_reset(fd);
		counter_enable(fd);
		spin(rounds);
		counter_disable(fd);
		*count = pinned_read(probe, fd).count;
		runs->least = *count < runs->least ? *count : runs->least;
	}
}

/* Most, not all: even on an exact machine, an interrupt changes the run that it lands in. */
static bool most_agree(const struct runs *runs, uint64_t *agreed)
{
	for_each(count, runs->counts, RUNS_FOR_MAJORITY) {
		int votes = 0;

		for_each(other, runs->counts, RUNS_FOR_MAJORITY)
			votes += *other == *count;
		*agreed = *count;
		if (votes > RUNS_FOR_MAJORITY / 2)
			return true;
	}
	return false;
}

static bool may_be_inaccuracy(const struct pmu *pmu, uint64_t expected, uint64_t seen)
{
	if (has_quirk(pmu, COUNTS_EXACTLY) || seen < expected - expected / GROSS_SHORTFALL_PART ||
	    seen > expected + expected / GROSS_EXCESS_PART)
		return false;
	rule_note("no hardware has confirmed this bound, so only a gross error fails");
	return true;
}

static void check_instructions(const struct pmu *pmu)
{
	const uint64_t expected = (uint64_t)ROUNDS * spin_instructions;
	struct runs empty = { .least = UINT64_MAX }, full = empty;
	struct probe probe = working_event(pmu, THAT_COUNTS | FOR_INSTRUCTIONS);
	bool is_exact = false;
	uint64_t seen = 0, slack = 0;
	int fd;

	if (!spin_instructions)
		rule_skip("there is no loop of a known length for this architecture");
	probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	fd = open_control(&probe);
	/* The difference of two loops leaves out the cost of starting and stopping. */
	for (int attempt = 0; attempt < ATTEMPTS_AT_EXACT_COUNT; attempt++) {
		uint64_t cost, total;

		run_loop(&probe, fd, 1, &empty);
		run_loop(&probe, fd, 1 + ROUNDS, &full);
		is_exact = most_agree(&empty, &cost) && most_agree(&full, &total);
		seen = is_exact ? total - cost : full.least - empty.least;
		slack = is_exact ? 0 : expected / INEXACT_COUNT_PART;
		if (seen >= expected - slack && seen <= expected + slack)
			break;
	}
	expect_measured("instructions", "instructions in a loop", seen, expected - slack,
			expected + slack,
			.expected = str("%" PRIu64 ", %s", expected,
					is_exact ? "exactly, since most runs agree" :
						   str("within %d%%", 100 / INEXACT_COUNT_PART)),
			.seen = str("%" PRId64, (int64_t)seen),
			.warns = may_be_inaccuracy(pmu, expected, seen));
}

RULE({
	.id = "instructions",
	.says = "A known loop counts its instructions: exactly if most runs agree, else "
		"within 1%.",
	.source = "include/uapi/linux/perf_event.h: PERF_COUNT_HW_INSTRUCTIONS",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = "Check the event's number, and the arithmetic of the driver's update.",
	.applies = offers_instructions,
	.needs = LIVE_KERNEL,
	.check = check_instructions,
});
