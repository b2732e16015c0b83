// SPDX-License-Identifier: GPL-2.0
/* Marvell's DDR subsystem. */
#include "model/driver.h"

#define PROGRAMMABLE(first) .never_wraps = true, .enable = REGISTER_EACH(first, 8, 63, 1)

static const struct counter_block blocks[] = {
	/* CN10K */
	{ COUNTERS(8, 49, 0x8080, 8), PROGRAMMABLE(0x8040) },
	{ COUNTERS(2, 49, 0x80d0, 8), .never_wraps = true, .enable = BIT_EACH(0x80c0) },
	/* Odyssey, whose CN20K successor enables its counters elsewhere */
	{ COUNTERS(8, 64, 0x201c0, 8), .never_wraps = true },
	{ COUNTERS(2, 64, 0x20250, 8), .never_wraps = true },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("mrvl_ddr_pmu_*", MACHINE, .probe = "event=0x1", .quirks = ACTIVE_REGISTERS,
		   .blocks = blocks),
};

DRIVER_FILE(cn10k_ddr, rows);
