// SPDX-License-Identifier: GPL-2.0
/* Arm's DynamIQ Shared Unit. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("arm_dsu_*", MACHINE, .probe = "event=0x19", .clock = "cycles"),
};

DRIVER_FILE(arm_dsu, rows);
