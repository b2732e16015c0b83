// SPDX-License-Identifier: GPL-2.0
/* Arm's Coherent Mesh Network. */
#include "model/driver.h"

#define FLITS_AT_EVERY_CROSSPOINT "type=0x6,eventid=0x1"

static const struct driver rows[] = {
	SYSTEM_PMU("arm_cmn*", MACHINE, .probe = FLITS_AT_EVERY_CROSSPOINT,
		   .unrelated_formats = { "filter*", "wp_*" }),
};

DRIVER_FILE(arm_cmn, rows);
