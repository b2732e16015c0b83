// SPDX-License-Identifier: GPL-2.0
/* x86's core PMUs, and the PMU of its free-running MSRs. */
#include "model/machine.h"

/* Intel's topdown metrics are read from a slots event. */
#define CORE                                                                      \
	.quirks = VALIDATES_GROUPS, .led_events = "topdown-*", .leader = "slots", \
	.refine = share_on_intel

static void share_on_intel(struct pmu *pmu)
{
	if (pmu->machine->identity.is_intel)
		pmu->driver.quirks |= SHARED_WITH_SIBLING;
}

static const struct driver rows[] = {
	CORE_PMU("cpu", .arch = ARCH_X86, .fixed_type = 4, CORE),
	CORE_PMU("cpu_core", CORE),
	CORE_PMU("cpu_atom", CORE),
	CORE_PMU("cpu_lowpower", CORE),
	OTHER_PMU("msr", .quirks = SOFTWARE_CONTEXT | UNLIMITED_COUNTERS | COUNTS,
		  .probe = "config=0" /* tsc */),
};

DRIVER_FILE(x86_core, rows);
