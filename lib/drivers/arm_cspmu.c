// SPDX-License-Identifier: GPL-2.0
/* Arm's CoreSight PMU architecture, under each vendor's name for it. */
#include "model/driver.h"

static const struct driver rows[] = {
	/* PMCR is at 0xe10 in the 64-bit programmers' model, which RAM looks like. */
	SYSTEM_PMU("arm_cspmu_*", MACHINE, .probe = "event=0x0",
		   .run_control = { .offset = 0xe04, .running = 1, .other_offset = 0xe10 }),
	SYSTEM_PMU("nvidia_*_pmu_*", MACHINE, .probe = "event=0x0"),
	SYSTEM_PMU("ampere_mcu_pmu_*", MACHINE, .probe = "event=0x1"),
};

DRIVER_FILE(arm_cspmu, rows);
