// SPDX-License-Identifier: GPL-2.0
/* Arm's CoreSight tracer. */
#include "model/driver.h"

static const struct driver rows[] = {
	OTHER_PMU("cs_etm", .quirks = SOFTWARE_CONTEXT | FIRMWARE_DECIDES),
};

DRIVER_FILE(coresight, rows);
