// SPDX-License-Identifier: GPL-2.0
/* HiSilicon's HNS3 network adapter. */
#include "model/driver.h"

static const struct driver rows[] = {
	/* Like events share a counter. Not every event takes the global filter, and none suits all.
	 */
	SYSTEM_PMU("hns3_pmu_*", MACHINE,
		   .quirks = FIRMWARE_DECIDES | UNLIMITED_COUNTERS | OWNER_IS_INTEGER,
		   .terms = "global=0x1"),
};

DRIVER_FILE(hns3, rows);
