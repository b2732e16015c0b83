// SPDX-License-Identifier: GPL-2.0
/* A driver cannot be unloaded from under its events. */
#include "probes/binding.h"
#include "probes/control.h"

static void check_holds_module(const struct pmu *pmu)
{
	const char *module = find_module(pmu);

	keep_pmu_set_up(pmu);
	/* A kernel that takes such events away first survives the unloading. */
	if (has_feature(pmu->machine, PMU_REMOVAL))
		rule_only_warn();
	require_within(str("the module %s", module), module_users(module), 1, INT32_MAX,
		       .expected = "it is in use while an event is open",
		       .seen = "its refcnt is 0, so rmmod would succeed");
}

static bool opens_as_system_pmu(const struct pmu *pmu)
{
	return is_system_pmu(pmu) && must_open(pmu);
}

RULE({
	.id = "holds-module",
	.says = "An open event keeps its driver's module from being unloaded; from "
		"Linux 6.16, which survives that, a breach is a warning.",
	.source = "kernel/events/core.c: perf_try_init_event",
	.oracle = BY_ABI,
	.breach = SPLAT,
	.fix = "Set .module = THIS_MODULE in struct pmu.",
	.applies = opens_as_system_pmu,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.runs_alone = true,
	.check = check_holds_module,
});
