// SPDX-License-Identifier: GPL-2.0
/* Counts that must agree, or must not be zero. */
#include <inttypes.h>

#include "checks.h"
#include "probes/affinity.h"
#include "probes/capacity.h"
#include "probes/workload.h"

#define MAX_MEMBERS 2
#define ATTEMPTS 4
#define SLACK 10000
#define MORE_THAN_AN_L2 (16 << 20)

struct probe raw_probe(const struct pmu *pmu, uint64_t code)
{
	struct probe probe = probe_for(pmu);

	probe.attr.config = code;
	return probe;
}

static bool count_together(const struct probe *probes, size_t nr_probes, void (*work)(void),
			   struct reading *readings)
{
	int fds[MAX_MEMBERS] = { -1 };
	size_t opened;
	bool ran;

	pin_to_cpu(probes->cpu);
	for (opened = 0; opened < nr_probes; opened++) {
		struct probe probe = probes[opened];

		probe.group = fds[0];
		probe.attr.disabled = !opened;
		fds[opened] = probe_open(&probe);
		if (fds[opened] < 0)
			break;
	}
	ran = opened == nr_probes;
	if (ran) {
		counter_enable(fds[0]);
		work();
		counter_disable(fds[0]);
	}
	while (opened--) {
		struct reading reading = counter_read(fds[opened]);

		readings[opened] = reading;
		/* A group that has to take turns may miss the work. */
		ran &= reading.time_running && reading.time_running >= reading.time_enabled / 2;
		probe_close(fds[opened]);
	}
	return ran;
}

static void spin_briefly(void)
{
	spin_for_us(2000);
}

static bool agree(uint64_t one, uint64_t other)
{
	uint64_t high = one > other ? one : other, low = one > other ? other : one;

	return high - low <= high / 4 + SLACK;
}

/*
 * One bit starts and stops all counters, so a group's members see the very same work. An emulator
 * or a hypervisor does them one by one, and may be preempted in between, so one run that agrees
 * is enough. But nothing excuses an impossible count, and every run is searched for one: an error
 * in the top bit cancels out in a run that makes it twice.
 */
bool expect_same_counts(const struct probe *first, const char *first_name,
			const struct probe *second, const char *second_name)
{
	const struct probe pair[] = { *first, *second };
	bool agreed = false, impossible = false;
	struct reading seen[2];

	for (int attempt = 0; attempt < ATTEMPTS && !impossible; attempt++) {
		if (!count_together(pair, COUNT_OF(pair), spin_briefly, seen))
			return agreed;
		agreed |= agree(seen[0].count, seen[1].count);
		impossible = is_impossible(seen[0], MAX_CORE_COUNT_PER_NS) ||
			     is_impossible(seen[1], MAX_CORE_COUNT_PER_NS);
	}
	if (impossible || !agreed)
		rule_fail(second_name, str("the same count as %s", first_name),
			  str("%" PRIu64 " against %" PRIu64, seen[1].count, seen[0].count));
	return true;
}

/* The first of a group takes the cycle counter, which leaves the second on an event counter. */
void check_long_counts(const struct pmu *pmu)
{
	struct probe narrow = raw_probe(pmu, CPU_CYCLES),
		     wide = terms_probe(pmu, "event=0x11,long");

	probe_close(open_or_skip(&narrow));
	probe_close(expect_opens(&wide));
	if (!expect_same_counts(&wide, "64-bit cycles", &narrow, "32-bit cycles") ||
	    !expect_same_counts(&narrow, "32-bit cycles", &wide, "64-bit cycles"))
		rule_skip("too few counters are free; stop other profilers");
}

void check_long_frees_counters(const struct pmu *pmu)
{
	struct probe narrow = pinned_probe(pmu), wide = terms_probe(pmu, "event=0x11,long");
	int before = usable_counters(&narrow), after;

	/* The first takes the cycle counter, and only the next can be chained. */
	if (usable_counters(&wide) < 2)
		rule_skip("too few counters are free; stop other profilers");
	after = usable_counters(&narrow);
	if (after >= before)
		return;
	if (possible_holder(pmu))
		rule_skip("counters went missing, but %s may have taken them",
			  possible_holder(pmu));
	rule_fail("64-bit cycles", str("%d counters are free again afterwards", before),
		  str("%d are", after));
}

static void miss_the_l2(void)
{
	miss_caches(MORE_THAN_AN_L2);
}

void check_l2_counts(const struct pmu *pmu)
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
		probe_close(open_or_skip(&probe));
		if (!count_together(&probe, 1, miss_the_l2, &reading))
			rule_skip("no counter is free; stop other profilers");
		if (!reading.count)
			rule_fail(common_event_text(*code), "a count, over 16 MiB of memory", "0");
	}
}
