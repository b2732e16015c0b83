// SPDX-License-Identifier: GPL-2.0
/* The memory controllers of Rockchip's RK3399, RK356x and RK3588. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("rockchip_ddr", MACHINE, .quirks = UNLIMITED_COUNTERS),
};

DRIVER_FILE(rockchip_ddr, rows);
