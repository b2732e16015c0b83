// SPDX-License-Identifier: GPL-2.0
/* The SoC PMUs of AppliedMicro's X-Gene. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("l3c[0-9]*", MACHINE),
	SYSTEM_PMU("iob[0-9_]*", MACHINE),
	SYSTEM_PMU("mcb[0-9]*", MACHINE),
	SYSTEM_PMU("mc[0-9]*", MACHINE),
};

DRIVER_FILE(xgene, rows);
