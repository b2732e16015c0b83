// SPDX-License-Identifier: GPL-2.0
/* PowerNV's in-memory collection counters. */
#include "model/driver.h"

static const struct driver rows[] = {
	OTHER_PMU("thread_imc", .quirks = NEEDS_TASK | SOFTWARE_CONTEXT),
	OTHER_PMU("trace_imc", .quirks = NEEDS_SAMPLING | SOFTWARE_CONTEXT),
	SYSTEM_PMU("core_imc", CORE, .quirks = UNLIMITED_COUNTERS),
	SYSTEM_PMU("nest_*", NODE, .quirks = UNLIMITED_COUNTERS),
};

DRIVER_FILE(power_imc, rows);
