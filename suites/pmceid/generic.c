// SPDX-License-Identifier: GPL-2.0
/* Which common event stands behind each generic one. */
#include "counts.h"
#include "model/generic_events.h"
#include "probes/control.h"
#include "probes/excuse.h"

FILE_ORDER(3);

#define DRIVER "drivers/perf/arm_pmuv3.c"

/* No generic event stands for SW_INCR, so 0 means none. */
struct mapping {
	const char *name;
	unsigned int code;
	unsigned int substitute; /* as good, though a driver need not use it */
};

static const struct mapping hardware_events[] = {
	{ "cpu-cycles", CPU_CYCLES, 0 },
	{ "instructions", INST_RETIRED, 0 },
	{ "cache-references", L1D_CACHE, 0 },
	{ "cache-misses", L1D_CACHE_REFILL, 0 },
	{ "branch-instructions", PC_WRITE_RETIRED, BR_RETIRED },
	{ "branch-misses", BR_MIS_PRED, BR_MIS_PRED_RETIRED },
	{ "bus-cycles", BUS_CYCLES, 0 },
	{ "stalled-cycles-frontend", STALL_FRONTEND, 0 },
	{ "stalled-cycles-backend", STALL_BACKEND, 0 },
	{ "ref-cycles", 0, 0 },
};

/* Only loads and their misses have common events. The last level has a rule of its own. */
static const struct {
	const char *name;
	unsigned int codes[NR_OUTCOMES];
} caches[] = {
	{ "L1-dcache", { L1D_CACHE, L1D_CACHE_REFILL } },
	{ "L1-icache", { L1I_CACHE, L1I_CACHE_REFILL } },
	{ "dTLB", { L1D_TLB, L1D_TLB_REFILL } },
	{ "iTLB", { L1I_TLB, L1I_TLB_REFILL } },
	{ "branch", { BR_PRED, BR_MIS_PRED } },
	{ "node", { 0 } },
};

/* What a model has among its implementation-defined events, of which PMCEID says nothing. */
static const struct {
	const char *pmu, *events[4];
} models[] = {
	{ "armv8_cortex_a35", { "L1-dcache-prefetch-misses", "node-loads", "node-stores" } },
	{ "armv8_cortex_a53", { "L1-dcache-prefetch-misses", "node-loads", "node-stores" } },
	{ "armv8_cortex_a57",
	  { "L1-dcache-[ls]*", "dTLB-[ls]*-misses", "node-loads", "node-stores" } },
	{ "armv8_cortex_a72",
	  { "L1-dcache-[ls]*", "dTLB-[ls]*-misses", "node-loads", "node-stores" } },
	{ "armv8_cortex_a73", { "L1-dcache-loads", "L1-dcache-stores" } },
	{ "armv8_cavium_thunder", { "L1-dcache-*", "L1-icache-prefetch*", "dTLB-[ls]*" } },
	{ "armv8_brcm_vulcan", { "L1-dcache-[ls]*", "dTLB-[ls]*", "node-loads", "node-stores" } },
};

static bool model_has(const struct pmu *pmu, const char *name)
{
	for_each(model, models, COUNT_OF(models))
		for_each(glob, model->events, COUNT_OF(model->events))
			if (*glob && glob_matches(model->pmu, pmu->name) &&
			    glob_matches(*glob, name))
				return true;
	return false;
}

/* Bound to one of the PMU's CPUs, so that no other kind of core answers. */
static struct probe named_probe(const struct pmu *pmu, const char *name)
{
	struct generic_event generic;

	generic_event_named(name, &generic);
	return generic_probe(pmu, generic.type, generic.config);
}

static struct pmceid begin(const struct pmu *pmu)
{
	need_feature(pmu, PMUV3_GENERIC_BY_PMCEID);
	working_event(pmu, THAT_OPENS);
	return best_pmceid(pmu);
}

static bool has(const struct pmceid *pmceid, unsigned int code)
{
	return code && implements(pmceid, code);
}

static void expect_offered(const struct pmu *pmu, const char *name, const char *reason,
			   enum feature feature)
{
	struct probe probe = named_probe(pmu, name);
	int error = probe_errno(&probe);

	if (evidence(!error) || release_excuses(pmu, feature))
		return;
	skip_if_excused(&probe, error);
	/* A tool then says that the event is not supported, which misleads nobody. */
	expect_open(name, 0, error, .expected = str("it opens, since the CPU has %s", reason),
		    .warns = true);
}

static void expect_withheld(const struct pmu *pmu, const char *name, unsigned int code, bool surely)
{
	struct probe probe = named_probe(pmu, name);
	int error = probe_errno(&probe);

	expect_open(name, ENOENT, error,
		    .expected =
			    code ? str("ENOENT, since the CPU lacks %s", common_event_text(code)) :
				   "ENOENT, since no known event stands behind it",
		    .warns = !surely || error);
}

static void check_generic_hardware(const struct pmu *pmu)
{
	struct pmceid pmceid = begin(pmu);
	struct probe beyond = generic_probe(pmu, PERF_TYPE_HARDWARE, 0xff);

	for_each(event, hardware_events, COUNT_OF(hardware_events)) {
		if (has(&pmceid, event->code))
			expect_offered(pmu, event->name, common_event_text(event->code), ALWAYS);
		else if (!has(&pmceid, event->substitute))
			expect_withheld(pmu, event->name, event->code, event->code);
		else if (event->substitute == BR_RETIRED)
			expect_offered(pmu, event->name, common_event_text(BR_RETIRED),
				       PMUV3_BR_RETIRED);
	}
	expect_refused_somehow(&beyond, EINVAL);
}

RULE({
	.id = "generic-hardware",
	.says = "A generic hardware event opens exactly if the event behind it is "
		"implemented.",
	.source = DRIVER ": __armv8_pmuv3_map_event",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the map, and test the mapped event's PMCEID bit.",
	.applies = is_pmuv3,
	.needs = LIVE_KERNEL,
	.check = check_generic_hardware,
});

static void check_generic_cache(const struct pmu *pmu)
{
	static const uint64_t beyond[] = {
		CACHE_CONFIG(PERF_COUNT_HW_CACHE_MAX, 0, 0),
		CACHE_CONFIG(0, PERF_COUNT_HW_CACHE_OP_MAX, 0),
		CACHE_CONFIG(0, 0, PERF_COUNT_HW_CACHE_RESULT_MAX),
	};
	struct pmceid pmceid = begin(pmu);
	/* A later kernel may know more of a named model than our table does. */
	bool knows_model = after_prefix(pmu->name, "armv8_pmuv3") ||
			   !has_feature(pmu->machine, PMUV3_NEWER_CACHE_MAPS);

	for_each(cache, caches, COUNT_OF(caches)) {
		for (int i = 0; i < NR_OUTCOMES; i++) {
			const char *name = str("%s%s", cache->name, cache_outcomes[i]);
			unsigned int code = cache->codes[i];

			if (has(&pmceid, code))
				expect_offered(pmu, name, common_event_text(code), ALWAYS);
			else if (model_has(pmu, name))
				expect_offered(pmu, name, "an event of its own for it", ALWAYS);
			else
				expect_withheld(pmu, name, code, code && knows_model);
		}
	}
	for_each(config, beyond, COUNT_OF(beyond)) {
		struct probe probe = generic_probe(pmu, PERF_TYPE_HW_CACHE, *config);

		expect_refused_somehow(&probe, EINVAL);
	}
}

RULE({
	.id = "generic-cache",
	.says = "A generic cache event opens exactly if the event behind it is "
		"implemented.",
	.source = DRIVER ": __armv8_pmuv3_map_event",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the common or the model's cache map, and test the PMCEID bit.",
	.applies = is_pmuv3,
	.needs = LIVE_KERNEL,
	.check = check_generic_cache,
});

static void check_last_level(const struct pmu *pmu)
{
	static const unsigned int codes[NR_OUTCOMES] = { LL_CACHE_RD, LL_CACHE_MISS_RD };
	struct pmceid pmceid = begin(pmu);

	for (int i = 0; i < NR_OUTCOMES; i++) {
		const char *name = str("LLC%s", cache_outcomes[i]);
		unsigned int in_l2 = i % 2 ? L2D_CACHE_REFILL : L2D_CACHE;

		if (!has(&pmceid, codes[i])) {
			/* Some vendors' kernels take the L2 for the last level, which it may be. */
			bool has_l2 = has(&pmceid, in_l2);

			expect_withheld(pmu, name, has_l2 ? codes[i] : in_l2, !has_l2);
		} else {
			expect_offered(pmu, name, common_event_text(codes[i]), PMUV3_LAST_LEVEL);
		}
	}
}

RULE({
	.id = "last-level",
	.says = "Last-level events follow PMCEID, and never fall back to an L2 that the "
		"CPU lacks.",
	.source = DRIVER ": armv8_pmuv3_perf_cache_map",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Map them in the common table only: a model's table is not checked against "
	       "PMCEID.",
	.applies = is_pmuv3,
	.needs = LIVE_KERNEL,
	.check = check_last_level,
});

static bool counts_as(const struct pmu *pmu, const char *name, unsigned int code)
{
	struct probe raw = raw_probe(pmu, code), generic = named_probe(pmu, name);

	return expect_same_counts(&raw, common_event_text(code), &generic, name,
				  ATTEMPTS_AT_SAME_COUNT);
}

static void check_generic_counts(const struct pmu *pmu)
{
	struct pmceid pmceid = begin(pmu);
	int compared = 0;

	working_event(pmu, THAT_COUNTS);
	for_each(event, hardware_events, COUNT_OF(hardware_events))
		if (has(&pmceid, event->code) && !has(&pmceid, event->substitute))
			compared += counts_as(pmu, event->name, event->code);
	for_each(cache, caches, COUNT_OF(caches))
		for (int i = 0; i < NR_OUTCOMES; i++) {
			const char *name = str("%s%s", cache->name, cache_outcomes[i]);

			if (has(&pmceid, cache->codes[i]) && !model_has(pmu, name))
				compared += counts_as(pmu, name, cache->codes[i]);
		}
	rule_measure("events", compared);
	if (!compared)
		rule_skip("no generic event both moved and shared a group with its common event");
}

RULE({
	.id = "generic-counts",
	.says = "A generic event counts the same as the common event behind it.",
	.source = DRIVER ": armv8_pmuv3_perf_map",
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.fix = "Correct the map, or the way in which event counters are programmed.",
	.applies = is_pmuv3,
	.needs = LIVE_KERNEL,
	.check = check_generic_counts,
});
