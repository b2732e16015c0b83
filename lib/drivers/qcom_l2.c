// SPDX-License-Identifier: GPL-2.0
/* Qualcomm's L2 cache. */
#include "qcom_l2.h"

#define GLOB "l2cache_[0-9]*"

bool is_qcom_l2(const struct pmu *pmu)
{
	return glob_matches(GLOB, pmu->name);
}

static const struct driver rows[] = {
	SYSTEM_PMU(GLOB, L2),
};

DRIVER_FILE(qcom_l2, rows);
