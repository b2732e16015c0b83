// SPDX-License-Identifier: GPL-2.0
/* The counter groups of Arm's SMMUv3. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("smmuv3_pmcg_*", MACHINE, .run_control = { .offset = 0xe04, .running = 1 }),
};

DRIVER_FILE(arm_smmuv3, rows);
