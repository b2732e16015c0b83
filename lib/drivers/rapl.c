// SPDX-License-Identifier: GPL-2.0
/* The energy counters of Intel and AMD. */
#include "model/machine.h"

#define FIRST_AMD_FAMILY 0x17

static const uint8_t intel_models[] = {
	0x2a, 0x2d, 0x3a, 0x3c, 0x3d, 0x3e, 0x3f, 0x45, 0x46, 0x47, 0x4e, 0x4f,
	0x55, 0x56, 0x57, 0x5c, 0x5e, 0x5f, 0x66, 0x6a, 0x6c, 0x7a, 0x7d, 0x7e,
	0x85, 0x8c, 0x8d, 0x8e, 0x8f, 0x97, 0x9a, 0x9e, 0xa5, 0xa6, 0xaa, 0xac,
	0xb5, 0xb7, 0xba, 0xbd, 0xbe, 0xbf, 0xc5, 0xc6, 0xcf, 0,
};

static const char *provider(const struct identity *identity)
{
	if (is_intel_model(identity, intel_models) ||
	    (identity->is_amd && identity->family >= FIRST_AMD_FAMILY))
		return "the module rapl (CONFIG_PERF_EVENTS_INTEL_RAPL)";
	return NULL;
}

/* AMD's are per package. */
static void refine(struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;

	if (identity->arch && !identity->is_intel)
		pmu->driver.domain = identity->arch == ARCH_X86 ? DOMAIN_PACKAGE : DOMAIN_UNKNOWN;
}

static const struct driver rows[] = {
	SYSTEM_PMU("power", DIE, .quirks = UNLIMITED_COUNTERS | COARSE, .provider = provider,
		   .refine = refine),
	SYSTEM_PMU("power_core", CORE, .quirks = UNLIMITED_COUNTERS | COARSE),
};

DRIVER_FILE(rapl, rows);
