// SPDX-License-Identifier: GPL-2.0
/* The energy counters of Intel and AMD. */
#include "model/machine.h"

/* AMD's are per package. */
static void refine(struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;

	if (identity->arch && !identity->is_intel)
		pmu->driver.domain = identity->arch == ARCH_X86 ? DOMAIN_PACKAGE : DOMAIN_UNKNOWN;
}

static const struct driver rows[] = {
	SYSTEM_PMU("power", DIE, .quirks = UNLIMITED_COUNTERS, .refine = refine),
	SYSTEM_PMU("power_core", CORE, .quirks = UNLIMITED_COUNTERS),
};

DRIVER_FILE(rapl, rows);
