// SPDX-License-Identifier: GPL-2.0
/* The chip-to-chip links of NVIDIA's Tegra410. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("nvidia_nvlink_c2c_pmu_*", MACHINE, .counters = 32,
		   .quirks = ACTIVE_REGISTERS | CLOCK_MAY_STOP, .clock = "cycles"),
	SYSTEM_PMU("nvidia_nv[cd]link_pmu_*", MACHINE, .counters = 32,
		   .quirks = ACTIVE_REGISTERS | CLOCK_MAY_STOP, .clock = "cycles"),
};

DRIVER_FILE(t410_c2c, rows);
