// SPDX-License-Identifier: GPL-2.0
/* AMD's instruction-based sampling, uncore and IOMMU PMUs. */
#include "model/driver.h"

static const struct driver rows[] = {
	OTHER_PMU("ibs_*", .quirks = NEEDS_SAMPLING),
	SYSTEM_PMU("amd_l3", L3),
	SYSTEM_PMU("amd_l2", UNKNOWN),
	SYSTEM_PMU("amd_df", UNKNOWN),
	SYSTEM_PMU("amd_nb", UNKNOWN),
	SYSTEM_PMU("amd_umc_*", UNKNOWN),
	SYSTEM_PMU("amd_iommu*", MACHINE),
};

DRIVER_FILE(amd, rows);
