// SPDX-License-Identifier: GPL-2.0
/* Arm's Cache Coherent Network. */
#include "model/driver.h"

#define VALID_FLITS "type=0x8,event=0x4,xp=0x0,vc=0x0,bus=0x0"

/* From Documentation/admin-guide/perf/arm-ccn.rst. */
static const struct documented_event documented[] = {
	{ "xp_watchpoint", { "xp", "vc", "port", "dir", "cmp_l", "cmp_h", "mask" } },
	{ "xp_*", { "xp", "vc", "bus" } },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("ccn", MACHINE, .probe = VALID_FLITS, .documented = documented),
	SYSTEM_PMU("ccn_*", MACHINE, .probe = VALID_FLITS, .documented = documented),
};

DRIVER_FILE(arm_ccn, rows);
