// SPDX-License-Identifier: GPL-2.0
/* Arm's Network-on-chip Interconnect. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("arm_ni_*", MACHINE, .probe = "type=0x4,nodeid=0x0,eventid=0x0"),
};

DRIVER_FILE(arm_ni, rows);
