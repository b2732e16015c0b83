// SPDX-License-Identifier: GPL-2.0
/* Arm's DMC-620 memory controller. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("arm_dmc620_*", MACHINE, .probe = "event=0x1,clkdiv2=0x1"),
};

DRIVER_FILE(arm_dmc620, rows);
