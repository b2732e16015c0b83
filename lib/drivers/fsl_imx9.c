// SPDX-License-Identifier: GPL-2.0
/* The DDR controller of NXP's i.MX 9. */
#include "model/driver.h"

#define CONTROLS                                       \
	.run = SHARED_BIT(0x40, 31, .inverted = true), \
	.enable = REGISTER_EACH(0x50, 0x10, 31, 1, .inverted = true)

static const struct counter_block blocks[] = {
	{ ONE_COUNTER_AT(64, 0x58), CONTROLS },
	{ COUNTERS(10, 32, 0x68, 0x10), .first_number = 1, CONTROLS,
	  .code = REGISTER_EACH(0x50, 0x10, 16, 7), .overflows_halfway = true,
	  .interrupt = "imx9_ddr_perf_pmu", .interrupt_enable = REGISTER_EACH(0x50, 0x10, 26, 1) },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("imx9_ddr*", MACHINE, .probe = "event=0x1", .blocks = blocks, .clock = "cycles"),
};

DRIVER_FILE(fsl_imx9, rows);
