// SPDX-License-Identifier: GPL-2.0
/* x86's core PMUs, and the PMU of its free-running MSRs. */
#include "model/machine.h"

/* Intel's topdown metrics are read from a slots event. */
#define TOPDOWN .led_events = "topdown-*", .leader = "slots"

static void share_on_intel(struct pmu *pmu)
{
	if (pmu->machine->identity.is_intel)
		pmu->driver.quirks |= SHARED_WITH_SIBLING;
}

static const struct driver rows[] = {
	CORE_PMU("cpu", .arch = ARCH_X86, .fixed_type = 4, TOPDOWN, .refine = share_on_intel),
	CORE_PMU("cpu_core", TOPDOWN, .refine = share_on_intel),
	CORE_PMU("cpu_atom", TOPDOWN, .refine = share_on_intel),
	CORE_PMU("cpu_lowpower", TOPDOWN, .refine = share_on_intel),
	OTHER_PMU("msr", .quirks = SOFTWARE_CONTEXT | UNLIMITED_COUNTERS | COUNTS,
		  .probe = "config=0" /* tsc */),
};

DRIVER_FILE(x86_core, rows);
