// SPDX-License-Identifier: GPL-2.0
/* Alibaba's DDR subsystem driveway. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("ali_drw_*", MACHINE, .quirks = OPEN_DISTURBS,
		   .run_control = { .offset = 0xc00, .running = 1 }),
};

DRIVER_FILE(alibaba_drw, rows);
