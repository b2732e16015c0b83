// SPDX-License-Identifier: GPL-2.0
/* The PMUs of graphics drivers. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("i915*", UNKNOWN, .quirks = LAX | UNLIMITED_COUNTERS),
	SYSTEM_PMU("xe_*", UNKNOWN, .quirks = LAX | UNLIMITED_COUNTERS | FIRMWARE_DECIDES),
	SYSTEM_PMU("amdgpu*", UNKNOWN, .quirks = LAX),
};

DRIVER_FILE(gpu, rows);
