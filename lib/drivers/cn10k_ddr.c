// SPDX-License-Identifier: GPL-2.0
/* Marvell's DDR subsystem. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("mrvl_ddr_pmu_*", MACHINE, .probe = "event=0x1"),
};

DRIVER_FILE(cn10k_ddr, rows);
