// SPDX-License-Identifier: GPL-2.0
/* Arm's Statistical Profiling Extension. */
#include "model/driver.h"

static const struct driver rows[] = {
	OTHER_PMU("arm_spe*", .quirks = SOFTWARE_CONTEXT | NEEDS_SAMPLING | USES_CONFIG4),
};

DRIVER_FILE(arm_spe, rows);
