// SPDX-License-Identifier: GPL-2.0
/* The PMUs of graphics drivers. */
#include "model/driver.h"

#define GRAPHICS (LAX | MOVES_BY_CHANCE)

static const struct driver rows[] = {
	SYSTEM_PMU("i915*", UNKNOWN, .quirks = GRAPHICS | UNLIMITED_COUNTERS),
	SYSTEM_PMU("xe_*", UNKNOWN, .quirks = GRAPHICS | UNLIMITED_COUNTERS | FIRMWARE_DECIDES),
	SYSTEM_PMU("amdgpu*", UNKNOWN, .quirks = GRAPHICS),
};

DRIVER_FILE(gpu, rows);
