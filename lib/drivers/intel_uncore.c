// SPDX-License-Identifier: GPL-2.0
/* Intel's uncore and C-state PMUs. */
#include "model/machine.h"

/* Other vendors use these prefixes too, and do not go by dies. */
static void refine(struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;

	if (identity->arch && !identity->is_intel)
		pmu->driver.domain = DOMAIN_UNKNOWN;
}

static const struct driver rows[] = {
	SYSTEM_PMU("uncore_*free_running*", DIE, .quirks = UNLIMITED_COUNTERS, .refine = refine),
	SYSTEM_PMU("uncore_*cxl*", DIE, .quirks = SPARSE, .refine = refine),
	SYSTEM_PMU("uncore_type_*", DIE, .quirks = SPARSE, .refine = refine),
	/* From Sandy Bridge to Skylake, every client C-box lists the fixed counter of box 0. */
	SYSTEM_PMU("uncore_cbox_[1-9]*", DIE, .borrowed_event = "clockticks", .refine = refine),
	SYSTEM_PMU("uncore_*", DIE, .refine = refine),
	SYSTEM_PMU("cstate_core", CORE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM_PMU("cstate_pkg", DIE, .quirks = UNLIMITED_COUNTERS, .refine = refine),
	SYSTEM_PMU("cstate_module", UNKNOWN, .quirks = UNLIMITED_COUNTERS),
};

DRIVER_FILE(intel_uncore, rows);
