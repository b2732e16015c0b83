// SPDX-License-Identifier: GPL-2.0
/* Intel's Processor Trace and Branch Trace Store. */
#include "model/driver.h"

static const struct driver rows[] = {
	OTHER_PMU("intel_pt", .quirks = SOFTWARE_CONTEXT),
	OTHER_PMU("intel_bts", .quirks = SOFTWARE_CONTEXT),
};

DRIVER_FILE(intel_trace, rows);
