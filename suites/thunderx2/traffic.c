// SPDX-License-Identifier: GPL-2.0
/* Counts of real memory traffic. */
#include "drivers/thunderx2.h"
#include "engine/options.h"
#include "probes/affinity.h"
#include "probes/contract.h"
#include "probes/counter.h"
#include "workloads/workload.h"

#define DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"
#define TWICE_THE_L3 (64 << 20)

static bool counts_traffic(int fd)
{
	uint64_t before = counter_read(fd).count;

	miss_caches(TWICE_THE_L3);
	return counter_read(fd).count != before;
}

static void check_keeps_counting(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);
	struct probe probe = working_event(pmu, THAT_OPENS);
	int first, second;

	if (unit == &units[CCPI2] && !options.disruptive)
		rule_skip("stopping a CCPI2 event stops other users' too; allow that with "
			  "--disruptive");
	pin_to_cpu(probe.cpu);
	probe.attr.config = unit->events->code;
	probe.attr.disabled = 0;
	first = open_control(&probe);
	second = open_control(&probe);
	if (!counts_traffic(first))
		rule_skip("%s does not count under memory traffic; try with both sockets busy, and "
			  "no other profiler",
			  unit->events->name);
	counter_disable(second);
	expect_that(counts_traffic(first), unit->events->name,
		    "it counts on after another event's stop", "it stands still");
}

RULE({
	.id = "keeps-counting",
	.says = "Under memory traffic, an event counts on after another has been stopped.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Make stop() touch only its own counter.",
	.applies = is_thunderx2,
	.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
	.check = check_keeps_counting,
});
