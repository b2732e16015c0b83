// SPDX-License-Identifier: GPL-2.0
/* StarFive's StarLink interconnect. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("starfive_starlink_pmu", MACHINE, .quirks = START_DISTURBS, .counters = 16,
		   .probe = "event=0x4000701", .run_control = { .offset = 0x40, .running = 1 }),
};

DRIVER_FILE(starfive, rows);
