// SPDX-License-Identifier: GPL-2.0
/* The tag-and-data units of Marvell's last-level cache. */
#include "model/driver.h"

static const struct counter_block blocks[] = {
	{ .unit = 0x1000,
	  COUNTERS(8, 64, 0x800, 8),
	  .enable = REGISTER_EACH(0x900, 8, 0, 8),
	  .code = REGISTER_EACH(0x900, 8, 0, 8) },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("tad", MACHINE, .probe = "event=0x1", .blocks = blocks,
		   .clock = "tad_tot_cycle"),
};

DRIVER_FILE(cn10k_tad, rows);
