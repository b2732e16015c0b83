// SPDX-License-Identifier: GPL-2.0
/* The SoC PMUs of AppliedMicro's X-Gene. */
#include "model/driver.h"

/* Of version 3. */
static const struct counter_block blocks[] = {
	{ COUNTERS(4, 64, 0, 8), CORESIGHT_CONTROLS, .code = REGISTER_EACH(0x400, 4, 0, 8),
	  .interrupt = "APMC0D83*" },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("l3c[0-9]*", MACHINE, .quirks = ACTIVE_REGISTERS, .blocks = blocks,
		   .clock = "cycle-count"),
	SYSTEM_PMU("iob[0-9_]*", MACHINE, .quirks = ACTIVE_REGISTERS, .blocks = blocks,
		   .clock = "cycle-count"),
	SYSTEM_PMU("mcb[0-9]*", MACHINE, .quirks = ACTIVE_REGISTERS, .blocks = blocks,
		   .clock = "cycle-count"),
	SYSTEM_PMU("mc[0-9]*", MACHINE, .quirks = ACTIVE_REGISTERS, .blocks = blocks,
		   .clock = "cycle-count"),
};

DRIVER_FILE(xgene, rows);
