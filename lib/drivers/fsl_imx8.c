// SPDX-License-Identifier: GPL-2.0
/* The DDR controller of NXP's i.MX 8. */
#include "model/driver.h"

#define CONTROLS                                                                               \
	.never_wraps = true, .run = SHARED_BIT(0x0, 2), .enable = REGISTER_EACH(0x0, 4, 2, 1), \
	.code = REGISTER_EACH(0x0, 4, 24, 8), .interrupt = "imx8_ddr_perf_pmu"

/*
 * Counter 0 counts cycles. It runs the others, and interrupts before any of them is full. The
 * driver may preset its top four bits.
 */
static const struct counter_block blocks[] = {
	{ ONE_COUNTER_AT(28, 0x20), CONTROLS },
	{ COUNTERS(3, 32, 0x24, 4), .first_number = 1, CONTROLS },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("imx8_ddr*", MACHINE, .probe = "event=0x4", .quirks = ACTIVE_REGISTERS,
		   .blocks = blocks, .clock = "cycles"),
};

DRIVER_FILE(fsl_imx8, rows);
