// SPDX-License-Identifier: GPL-2.0
/* PMCEID beside sysfs, the architecture and the caches. */
#include "common_events.h"

FILE_ORDER(2);

#define DRIVER "drivers/perf/arm_pmuv3.c"
#define ARCHITECTURE "Arm Architecture Reference Manual: "

static void check_only_implemented(const struct pmu *pmu)
{
	struct pmceid pmceid = independent_pmceid(pmu);

	if (!has_events(pmu))
		rule_skip("the PMU lists no event; see the all-implemented rule");
	for_each_event(event, pmu) {
		uint64_t code;

		expect_that(!event_config(pmu, event, &code) || !is_common_event(code) ||
				    implements(&pmceid, code),
			    str("events/%s", event->name),
			    str("no such file: PMCEID lacks %s", common_event_text(code)),
			    quoted(event->terms));
	}
}

RULE({
	.id = "only-implemented",
	.says = "Each common event in sysfs is one that PMCEID has, on all the PMU's CPUs.",
	.source = DRIVER ": armv8pmu_event_attr_is_visible",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.fix = "Test the event's own bit, in registers read on one of the PMU's own CPUs.",
	.applies = is_pmuv3,
	.check = check_only_implemented,
});

/* An old or unknown release shows by any one name that it has the whole batch. */
static bool driver_knows(const struct machine *machine, const struct name_batch *batch)
{
	if (has_feature(machine, batch->feature))
		return true;
	if (machine->identity.version && !has_feature(machine, PMUV3_EVENT_NAMES))
		return false;
	for_each_pmu(pmu, machine)
		for_each_name(event, batch)
			if (is_pmuv3(pmu) && pmu_event(pmu, event->name))
				return true;
	return false;
}

static void check_all_implemented(const struct pmu *pmu)
{
	struct pmceid pmceid = independent_pmceid(pmu);

	for_each(batch, name_batches, NR_NAME_BATCHES) {
		bool known = driver_knows(pmu->machine, batch);

		for_each_name(event, batch) {
			if (evidence(!implements(&pmceid, event->code) ||
				     pmu_event(pmu, event->name)) ||
			    may_be_left_out(pmu))
				continue;
			if (!known && !has_events(pmu))
				need_feature(pmu, batch->feature);
			if (known || !release_excuses(pmu, batch->feature))
				rule_breach(str("events/%s", event->name),
					    str("it exists: PMCEID has %s",
						common_event_text(event->code)),
					    "no such file");
		}
	}
}

RULE({
	.id = "all-implemented",
	.says = "Each event that PMCEID has and the driver can name is in sysfs.",
	.source = "commit 403edfa43628 (arm64/arm: arm_pmuv3: perf: Don't truncate 64-bit "
		  "registers)",
	.oracle = BY_ARCHITECTURE,
	.breach = NOT_COUNTED,
	.fix = "Read all 64 bits of both registers, and give the event an attribute.",
	.applies = is_pmuv3,
	.check = check_all_implemented,
});

static const char *cache_of(const struct pmu *pmu, int level)
{
	struct cpuset cpus = pmu_cpus(pmu);

	return topology_cache_list(&pmu->machine->topology, cpuset_first(&cpus), level);
}

static void expect_implemented(const struct pmceid *pmceid, unsigned int code, const char *by)
{
	expect_that(implements(pmceid, code), common_event_text(code),
		    str("it is implemented, as %s requires", by), "it is missing");
}

static void check_required_events(const struct pmu *pmu)
{
	struct pmceid pmceid = best_pmceid(pmu);

	if (pmceid.is_independent)
		expect_implemented(&pmceid, SW_INCR, "PMUv3");
	expect_implemented(&pmceid, CPU_CYCLES, "PMUv3");
	if (!implements(&pmceid, INST_SPEC))
		expect_implemented(&pmceid, INST_RETIRED, "a CPU without inst_spec");
	if (cache_of(pmu, 1)) {
		expect_implemented(&pmceid, L1D_CACHE, "an L1 data cache");
		expect_implemented(&pmceid, L1D_CACHE_REFILL, "an L1 data cache");
	}
	if (implements(&pmceid, BR_PRED) || implements(&pmceid, BR_MIS_PRED)) {
		expect_implemented(&pmceid, BR_PRED, "branch prediction");
		expect_implemented(&pmceid, BR_MIS_PRED, "branch prediction");
	}
}

RULE({
	.id = "required-events",
	.says = "The CPU implements the events that the architecture requires.",
	.source = ARCHITECTURE "required events",
	.oracle = BY_ARCHITECTURE,
	.breach = UNTIDY,
	.component = OF_SILICON,
	.fix = "Emulators and hypervisors' event filters leave some out; hardware should "
	       "not.",
	.applies = is_pmuv3,
	.check = check_required_events,
});

static void check_cacheinfo(const struct pmu *pmu)
{
	struct pmceid pmceid = best_pmceid(pmu);
	bool has_l2 = cache_of(pmu, 2);

	if (!has_l2 && !cache_of(pmu, 1))
		rule_skip("sysfs shows no caches; describe them in the devicetree or the PPTT");
	for (unsigned int code = L2D_CACHE; code <= L2D_CACHE_REFILL; code++)
		expect_that(implements(&pmceid, code) == has_l2, common_event_text(code),
			    has_l2 ? "it is implemented, since cacheinfo shows an L2" :
				     "it is absent, since cacheinfo shows no L2",
			    has_l2 ? "it is missing" : "it is implemented");
}

RULE({
	.id = "cacheinfo",
	.says = "The CPU has L2 events exactly if cacheinfo shows an L2 cache.",
	.source = ARCHITECTURE "L2D_CACHE, L2D_CACHE_REFILL",
	.oracle = BY_ARCHITECTURE,
	.breach = UNTIDY,
	.component = OF_FIRMWARE,
	.fix = "Check the caches in the devicetree or the PPTT. Emulators have no L2 "
	       "events.",
	.applies = is_pmuv3,
	.check = check_cacheinfo,
});
