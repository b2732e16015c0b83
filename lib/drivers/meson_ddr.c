// SPDX-License-Identifier: GPL-2.0
/* Amlogic's DDR bandwidth monitor. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("meson_ddr_bw", MACHINE, .quirks = UNLIMITED_COUNTERS | START_DISTURBS,
		   .run_control = { .offset = 0x0, .running = 1U << 31 }),
};

DRIVER_FILE(meson_ddr, rows);
