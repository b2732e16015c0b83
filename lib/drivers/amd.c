// SPDX-License-Identifier: GPL-2.0
/* AMD's instruction-based sampling, uncore and IOMMU PMUs. */
#include "model/machine.h"

#define FIRST_ZEN_FAMILY 0x17

static const char *provider(const struct identity *identity)
{
	if (identity->is_amd && identity->family >= FIRST_ZEN_FAMILY)
		return "the module amd-uncore (CONFIG_PERF_EVENTS_AMD_UNCORE)";
	return NULL;
}

static const struct driver rows[] = {
	OTHER_PMU("ibs_*", .quirks = NEEDS_SAMPLING),
	SYSTEM_PMU("amd_l3", L3, .provider = provider),
	SYSTEM_PMU("amd_l2", UNKNOWN),
	SYSTEM_PMU("amd_df", UNKNOWN),
	SYSTEM_PMU("amd_nb", UNKNOWN),
	SYSTEM_PMU("amd_umc_*", UNKNOWN),
	SYSTEM_PMU("amd_iommu*", MACHINE),
};

DRIVER_FILE(amd, rows);
