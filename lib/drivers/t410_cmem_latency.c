// SPDX-License-Identifier: GPL-2.0
/* The memory latency PMU of NVIDIA's Tegra410. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("nvidia_cmem_latency_pmu_*", MACHINE, .counters = 32, .quirks = ACTIVE_REGISTERS,
		   .clock = "cycles"),
};

DRIVER_FILE(t410_cmem_latency, rows);
