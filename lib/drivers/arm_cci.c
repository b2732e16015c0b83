// SPDX-License-Identifier: GPL-2.0
/* Arm's Cache Coherent Interconnect. */
#include "model/driver.h"

static const struct driver rows[] = {
	/* An event that this driver refuses oopses the kernel. */
	SYSTEM_PMU("CCI_*", MACHINE, .quirks = OPEN_DISTURBS, .probe = "source=0x0,event=0x0",
		   .run_control = { .offset = 0x100, .running = 1 }),
};

DRIVER_FILE(arm_cci, rows);
