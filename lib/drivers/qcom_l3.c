// SPDX-License-Identifier: GPL-2.0
/* Qualcomm's L3 cache. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("l3cache_*", MACHINE, .counters = 8,
		   .run_control = { .offset = 0x500, .running = 1 }),
};

DRIVER_FILE(qcom_l3, rows);
