// SPDX-License-Identifier: GPL-2.0
/* PMUs that should be there. */
#include <stdlib.h>

#include "engine/options.h"
#include "engine/rule.h"

static bool pmu_is_required(const struct pmu *pmu)
{
	(void)pmu;
	return options.require_pmu;
}

static void core_pmu(const struct pmu *pmu)
{
	char *why;

	if (!breached(!find_core_pmu(pmu->machine, -1)))
		return;
	why = why_no_core_pmu(pmu->machine);
	rule_fail(PMU_ROOT, "a core PMU", str("none: %s", why));
	free(why);
}

/* A guest has only what its hypervisor passes on, and a capture without the basics is partial. */
static const char *provider_of(const struct driver *row, const struct machine *machine)
{
	if (!row->provider || machine->identity.hypervisor || !find_core_pmu(machine, -1) ||
	    !find_pmu_named(machine, "software"))
		return NULL;
	return row->provider(&machine->identity);
}

static bool expects_pmus(const struct pmu *whole)
{
	for_each_driver(row)
		if (provider_of(row, whole->machine))
			return true;
	return false;
}

static void expected_pmus(const struct pmu *whole)
{
	for_each_driver(row) {
		const char *provider = provider_of(row, whole->machine);

		if (provider && breached(!has_pmu_like(whole->machine, row->glob)) &&
		    !may_be_left_out(whole))
			rule_fail(row->glob, str("such a PMU on this CPU, from %s", provider),
				  "none; load the module, or use a kernel that knows the CPU");
	}
}

static const struct rule rules[] = {
	{
		.id = "core-pmu",
		.says = "Under --require-pmu, the machine has a core PMU.",
		.source = "the --require-pmu option",
		.oracle = BY_ABI,
		.owner = OF_FIRMWARE,
		.fix = "Check the firmware's PMU description, the kernel configuration and the "
		       "hypervisor.",
		.whole_system = true,
		.applies = pmu_is_required,
		.check = core_pmu,
	},
	{
		.id = "expected-pmus",
		.says = "The kernel offers the system PMUs that this model of CPU has.",
		.source = "each driver's table of CPU models",
		.oracle = BY_DRIVER,
		.fix = "Load the module or enable the option that the result names.",
		.level = SHOULD,
		.whole_system = true,
		.applies = expects_pmus,
		.check = expected_pmus,
	},
};

TOPIC(presence, rules);
