// SPDX-License-Identifier: GPL-2.0
/* Arm's CoreSight PMU architecture, under each vendor's name for it. */
#include "model/driver.h"

/* With 32-bit counters, in the 32-bit programmers' model. */
static const struct counter_block blocks[] = {
	{ AT_MOST(31, 32, 0, 4), CORESIGHT_CONTROLS, .code = REGISTER_EACH(0x400, 4, 0, 8),
	  .interrupt = "*.pmu" },
	{ ONE_COUNTER_AT(32, 0x7c), .first_number = 31, CORESIGHT_CONTROLS, .interrupt = "*.pmu" },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("arm_cspmu_*", MACHINE, .probe = "event=0x0",
		   .run_control = { .offset = 0xe04, .running = 1 },
		   .quirks = ACTIVE_REGISTERS | CLOCK_MAY_STOP, .blocks = blocks,
		   .clock = "cycles"),
	SYSTEM_PMU("nvidia_*_pmu_*", MACHINE, .probe = "event=0x0",
		   .quirks = ACTIVE_REGISTERS | CLOCK_MAY_STOP, .blocks = blocks,
		   .clock = "cycles"),
	SYSTEM_PMU("ampere_mcu_pmu_*", MACHINE, .probe = "event=0x1",
		   .quirks = ACTIVE_REGISTERS | CLOCK_MAY_STOP, .blocks = blocks,
		   .clock = "cycles"),
};

DRIVER_FILE(arm_cspmu, rows);
