// SPDX-License-Identifier: GPL-2.0
/* What a branch stack holds, for a sample that was taken in a loop of one branch. */
#include <inttypes.h>

#include "probes/await.h"
#include "workloads/workload.h"

#define SAMPLES 20

struct branches {
	uint64_t all, of_loop, astray;
};

static void add_up(const struct sample *sample, struct branches *seen)
{
	for_each(branch, sample->branches, sample->nr_branches) {
		seen->all++;
		if (!is_inside_spin(branch->from))
			continue;
		/* The other branch there is the return. */
		if (!is_inside_spin(branch->to))
			continue;
		if (branch->to <= branch->from)
			seen->of_loop++;
		else
			seen->astray++;
	}
}

/* Returns 0, or why the filter is refused. */
static int watch_loop(struct probe probe, uint64_t filter, struct branches *seen)
{
	struct sample sample;
	struct ring *ring;
	int fd, in_loop = 0;

	probe.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK;
	probe.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | filter;
	probe.attr.exclude_kernel = 1;
	fd = probe_open(&probe);
	if (fd < 0)
		return -fd;
	ring = ring_map(fd);
	counter_enable(fd);
	for (int taken = 0; in_loop < SAMPLES && taken < MAX_SAMPLES_PER_HIT * SAMPLES; taken++) {
		require_sample(&probe, fd, ring, &sample, "an event with a branch stack");
		if (!is_inside_spin(sample.ip))
			continue;
		add_up(&sample, seen);
		in_loop++;
	}
	if (!in_loop)
		rule_blame("sampling.address", probe.pmu, "no sample is in the loop");
	ring_unmap(ring);
	probe_close(fd);
	return 0;
}

static void check_branch_stacks(const struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	struct branches any = { 0 }, calls = { 0 };
	int error = watch_loop(probe, PERF_SAMPLE_BRANCH_ANY, &any);

	if (error)
		rule_skip("a branch stack is %s; the PMU may have none", outcome_text(error));
	if (!any.all && (identity->emulated || identity->hypervisor))
		rule_skip("every branch stack is empty; a virtual machine may record no branches");
	require_at_least(
		"a stack of any branches", any.of_loop, any.astray + 1,
		.expected = "the loop's own branch, from its end to its start",
		.seen = str("%" PRIu64 " of %" PRIu64 " entries are that", any.of_loop, any.all));
	if (!watch_loop(probe, PERF_SAMPLE_BRANCH_ANY_CALL, &calls))
		end_unless(expect_at_most(
			"a stack of calls", calls.of_loop, any.of_loop / FILTERED_BRANCHES_PART,
			.expected = "the loop's branch, which is no call, is left out",
			.seen = str("%" PRIu64 " of %" PRIu64 " entries are that", calls.of_loop,
				    calls.all)));
}

RULE({
	.id = "branch-stacks",
	.says = "Where there are branch stacks, a sample in a loop has the loop's branch, "
		"unless only calls are asked for.",
	.source = "perf_event_open(2): PERF_SAMPLE_BRANCH_STACK",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at how the driver starts the branch buffer, filters it, and turns its "
	       "entries into addresses.",
	.applies = has_core_counters,
	.needs = LIVE_KERNEL,
	.check = check_branch_stacks,
});
