// SPDX-License-Identifier: GPL-2.0
/* What sysfs says of the PMU. */
#include "columns.h"

#define DOC "Documentation/admin-guide/perf/qcom_l2_pmu.rst"
#define DRIVER "drivers/perf/qcom_l2_pmu.c"

static const struct event_code known_events[] = {
	{ "cycles", CYCLES },	   { "dcache-ops", 0x400 },	{ "icache-ops", 0x401 },
	{ "tlbi", 0x402 },	   { "barriers", 0x403 },	{ "total-reads", 0x405 },
	{ "total-writes", 0x406 }, { "total-requests", 0x407 }, { "ldrex", 0x420 },
	{ "strex", 0x421 },	   { "clrex", 0x422 },
};

static void check_formats(const struct pmu *pmu)
{
	expect_format_is(pmu, "l2_code", "config:4-11");
	expect_format_is(pmu, "l2_group", "config:0-3");
	if (has_events(pmu) || !release_excuses(pmu, QCOM_L2_EVENT_NAMES))
		expect_format_is(pmu, "event", "config:0-11");
}

RULE({
	.id = "formats",
	.says = "The formats l2_code, l2_group and event lay out an event as 0xCCG.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Correct the format attribute.",
	.applies = is_qcom_l2,
	.check = check_formats,
});

static void check_events(const struct pmu *pmu)
{
	if (!has_events(pmu) && !pmu_format(pmu, "event"))
		need_feature(pmu, QCOM_L2_EVENT_NAMES);
	for_each(event, known_events, COUNT_OF(known_events))
		expect_event_code(pmu, event->name, event->code);
}

RULE({
	.id = "events",
	.says = "The 11 named events are there, each with its number.",
	.source = DRIVER ": l2_cache_pmu_events",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the event attribute.",
	.applies = is_qcom_l2,
	.check = check_events,
});

static void check_cluster_owners(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;

	if (cpuset_first(&topology->online) < 0)
		rule_skip(NO_TOPOLOGY);
	if (!topology_leaders(topology, DOMAIN_L2))
		rule_skip("cacheinfo shows no separate L2 clusters; it needs two online, and "
			  "firmware that describes them (PPTT)");
	expect_one_owner_each(pmu, DOMAIN_L2);
}

RULE({
	.id = "cluster-owners",
	.says = "cpumask names one CPU of each online L2 cluster.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Check each cluster's _UID against MPIDR, and the driver's online callback.",
	.applies = is_qcom_l2,
	.check = check_cluster_owners,
});
