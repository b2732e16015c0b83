// SPDX-License-Identifier: GPL-2.0
/* The scenarios of --scenario FILE. */
#include "scenario/stored.h"

#include "engine/options.h"
#include "known.h"

static struct scenarios stored;

static bool needs(enum kind kind)
{
	for_each(scenario, stored.items, stored.count)
		if (has_kind(scenario, kind))
			return true;
	return false;
}

static bool has_stored(const struct pmu *pmu)
{
	if (options.scenario && !stored.count)
		stored = load_scenarios(options.scenario);
	if (needs(KIND_TRACER))
		return is_tracer_pmu(pmu);
	return stored.count && samples_our_work(pmu) && is_core_pmu(pmu) == needs(KIND_COUNTER);
}

/* An `expect` step holds whatever patterns this kernel has. */
static void check_stored(const struct pmu *pmu)
{
	struct facts facts = set_stage(pmu);

	facts.patterns = find_patterns(&facts);
	for_each(scenario, stored.items, stored.count) {
		expect_scenario(&facts, scenario, NULL, NULL);
		rule_progress();
	}
}

RULE({
	.id = "stored",
	.says = "The scenarios of --scenario give what Linux promises, and what they expect.",
	.source = "perf_event_open(2), and docs/scenarios.md for how it is read",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Read the failure's steps; `pmucheck repro` makes a C program of them.",
	.applies = has_stored,
	.needs = DISRUPTIVE | CPU_WIDE_ACCESS,
	.may_damage = true,
	.check = check_stored,
});
