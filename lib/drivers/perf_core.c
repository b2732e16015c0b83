// SPDX-License-Identifier: GPL-2.0
/* The PMUs of kernel/events/ itself, and the name that many core PMUs go by. */
#include "model/driver.h"

static const struct driver rows[] = {
	{ "software", .kind = PMU_SOFTWARE, .quirks = SOFTWARE_CONTEXT, .fixed_type = 1 },
	{ "tracepoint", .kind = PMU_SOFTWARE, .quirks = SOFTWARE_CONTEXT, .fixed_type = 2 },
	{ "breakpoint", .kind = PMU_SOFTWARE, .quirks = SOFTWARE_CONTEXT, .fixed_type = 5 },
	{ "[ku]probe", .kind = PMU_SOFTWARE, .quirks = SOFTWARE_CONTEXT },
	CORE_PMU("cpu"),
};

DRIVER_FILE(perf_core, rows);
