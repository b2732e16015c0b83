// SPDX-License-Identifier: GPL-2.0
/* The PMUs of CXL memory devices. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("cxl_pmu_mem*", MACHINE),
};

DRIVER_FILE(cxl, rows);
