// SPDX-License-Identifier: GPL-2.0
/* s390's counting, sampling and activity facilities. */
#include "model/driver.h"

static const struct driver rows[] = {
	CORE_PMU("cpum_cf", .quirks = FIRMWARE_DECIDES | SOFTWARE_CONTEXT | UNLIMITED_COUNTERS),
	OTHER_PMU("cpum_sf", .quirks = NEEDS_SAMPLING | FIRMWARE_DECIDES),
	OTHER_PMU("cpum_cf_diag", .quirks = NEEDS_SAMPLING | FIRMWARE_DECIDES),
	OTHER_PMU("pai_*", .quirks = FIRMWARE_DECIDES),
};

DRIVER_FILE(s390, rows);
