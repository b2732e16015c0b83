// SPDX-License-Identifier: GPL-2.0
/* Counts that must agree, or must not be zero. */
#include <inttypes.h>

#include "counts.h"
#include "probes/control.h"
#include "probes/excuse.h"
#include "probes/group.h"
#include "workloads/workload.h"

#define DRIVER "drivers/perf/arm_pmuv3.c"
#define ARCHITECTURE "Arm Architecture Reference Manual: "

#define MORE_THAN_AN_L2 (16 << 20)

struct probe raw_probe(const struct pmu *pmu, uint64_t code)
{
	struct probe probe = probe_for(pmu);

	probe.attr.config = code;
	return probe;
}

/* Returns false if they are refused as a group, which a PMU with too few counters may do. */
static bool count_together(const struct probe *probes, size_t nr_probes, void (*work)(void),
			   struct reading *readings)
{
	struct probe leader = *probes;
	struct group group;

	leader.attr.pinned = 1;
	group = open_group(&leader, STOPPED_LEADER, 1);
	for (size_t i = 1; i < nr_probes && !group.refusal; i++)
		join_group(&group, &probes[i]);
	if (!group.refusal) {
		counter_enable(group.leader);
		work();
		if (!is_scheduled(group.leader))
			end_without_counter(&leader, group.leader, ONE_COUNTER);
		counter_disable(group.leader);
		for (int i = 0; i < group.size; i++)
			readings[i] = counter_read(group.fds[i]);
	}
	close_group(&group);
	return !group.refusal;
}

static void spin_briefly(void)
{
	spin_for_us(2000);
}

static bool agree(uint64_t one, uint64_t other)
{
	uint64_t high = one > other ? one : other, low = one > other ? other : one;

	return high - low <= high / SAME_COUNT_PART + SAME_COUNT_SLACK;
}

/*
 * One bit starts and stops all counters, so a group's members see the very same work. An emulator
 * or a hypervisor does them one by one, and may be preempted in between, so one run that agrees
 * is enough. But nothing excuses an impossible count, and every run is searched for one: an error
 * in the top bit cancels out in a run that makes it twice.
 */
bool expect_same_counts(const struct probe *first, const char *first_name,
			const struct probe *second, const char *second_name, int runs)
{
	const struct probe pair[] = { *first, *second };
	bool agreed = false, impossible = false;
	struct reading seen[2];

	for (int attempt = 0; attempt < runs && !impossible; attempt++) {
		if (!count_together(pair, COUNT_OF(pair), spin_briefly, seen))
			return false;
		agreed |= attempt < ATTEMPTS_AT_SAME_COUNT && agree(seen[0].count, seen[1].count);
		impossible = is_impossible(seen[0], MAX_CORE_COUNT_PER_NS) ||
			     is_impossible(seen[1], MAX_CORE_COUNT_PER_NS);
	}
	if (!seen[0].count && !seen[1].count)
		return false;
	expect_that(!impossible && agreed, second_name, str("the same count as %s", first_name),
		    str("%" PRIu64 " against %" PRIu64, seen[1].count, seen[0].count));
	return true;
}

/* The first of a group takes the cycle counter, which leaves the second on an event counter. */
static void check_long_counts(const struct pmu *pmu)
{
	struct probe narrow = raw_probe(pmu, CPU_CYCLES),
		     wide = terms_probe(pmu, "event=0x11,long");

	working_event_on(pmu, narrow.cpu, THAT_COUNTS);
	probe_close(expect_opens(&wide));
	if (!expect_same_counts(&wide, "64-bit cycles", &narrow, "32-bit cycles",
				RUNS_FOR_IMPOSSIBLE_COUNT) ||
	    !expect_same_counts(&narrow, "32-bit cycles", &wide, "64-bit cycles",
				RUNS_FOR_IMPOSSIBLE_COUNT))
		rule_skip("the PMU has too few counters for both kinds at once");
}

static bool has_long_format(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && pmu_format(pmu, "long");
}

RULE({
	.id = "long-counts",
	.says = "A 64-bit event counts the same as a 32-bit one, on either kind of "
		"counter.",
	.source = "commit 7bb8bc6eb550 (arm64: perf: Fix 64-bit event counter read "
		  "truncation)",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.fix = "Keep all 64 bits when reading and writing long and chained counters.",
	.applies = has_long_format,
	.needs = LIVE_KERNEL,
	.check = check_long_counts,
});

static void check_long_frees_counters(const struct pmu *pmu)
{
	struct probe narrow = working_event(pmu, THAT_RUNS),
		     wide = terms_probe(pmu, "event=0x11,long");
	int before = usable_counters(&narrow), after;

	/* The first takes the cycle counter, and only the next can be chained. */
	if (usable_counters(&wide) < 2)
		rule_skip("no two 64-bit events run at once; it needs three free counters");
	after = usable_counters(&narrow);
	expect_measured("counters-free", "64-bit cycles", after, before, UINT64_MAX,
			.expected = str("%d counters are free again afterwards", before),
			.seen = str("%d are", after),
			.leniency = if_held(find_holders(pmu, ANY_INTERFERENCE)));
}

RULE({
	.id = "long-frees-counters",
	.says = "Closing a 64-bit event frees both of its counters, if it had two.",
	.source = DRIVER ": armv8pmu_clear_event_idx",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Release the even counter of a chained pair as well.",
	.applies = has_long_format,
	.needs = LIVE_KERNEL,
	.may_damage = true,
	.check = check_long_frees_counters,
});

static void miss_the_l2(void)
{
	miss_caches(MORE_THAN_AN_L2);
}

static void check_l2_counts(const struct pmu *pmu)
{
	static const unsigned int codes[] = { L2D_CACHE, L2D_CACHE_REFILL };
	struct pmceid pmceid = best_pmceid(pmu);

	if (!implements(&pmceid, L2D_CACHE) && !implements(&pmceid, L2D_CACHE_REFILL))
		rule_skip("the CPU implements no L2 event; it takes one with an L2 cache");
	for_each(code, codes, COUNT_OF(codes)) {
		struct probe probe = raw_probe(pmu, *code);
		struct reading reading;

		if (!implements(&pmceid, *code))
			continue;
		working_event_on(pmu, probe.cpu, THAT_COUNTS);
		count_together(&probe, 1, miss_the_l2, &reading);
		expect_at_least(common_event_text(*code), reading.count, 1,
				.expected = "a count, over 16 MiB of memory",
				.leniency = if_guest(pmu));
	}
}

RULE({
	.id = "l2-counts",
	.says = "Implemented L2 events count under a load that misses the caches.",
	.source = ARCHITECTURE "L2D_CACHE, L2D_CACHE_REFILL",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = "See the CPU's errata, and whether firmware or a hypervisor filters the "
	       "event.",
	.applies = is_pmuv3,
	.needs = REAL_HARDWARE,
	.check = check_l2_counts,
});
