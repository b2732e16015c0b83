// SPDX-License-Identifier: GPL-2.0
/* Amlogic's DDR bandwidth monitor. */
#include "model/driver.h"

/* A timer in the device interrupts before any counter is full. */
static const struct counter_block blocks[] = {
	{ COUNTERS(5, 32, 0x28, 4), .never_wraps = true, .enable = SHARED_BIT(0x0, 31),
	  .interrupt = "*.pmu", .overflow = SHARED_BIT(0x0, 30) },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("meson_ddr_bw", MACHINE,
		   .quirks = ACTIVE_REGISTERS | UNLIMITED_COUNTERS | START_DISTURBS,
		   .run_control = { .offset = 0x0, .running = 1U << 31 }, .blocks = blocks,
		   .memory_reads = "total_rw_bytes"),
};

DRIVER_FILE(meson_ddr, rows);
