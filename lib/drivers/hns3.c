// SPDX-License-Identifier: GPL-2.0
/* HiSilicon's HNS3 network adapter. */
#include "model/driver.h"

#define CONTROLS                                                                   \
	.run = SHARED_BIT(0x0, 0), .enable = REGISTER_EACH(0x1000, 0x1000, 12, 1), \
	.interrupt = "hns3_pmu_*",                                                 \
	.interrupt_enable = REGISTER_EACH(0x100c, 0x1000, 1, 1, .inverted = true), \
	.overflow = REGISTER_EACH(0x1008, 0x1000, 0, 1)

static const struct counter_block blocks[] = {
	{ COUNTERS(8, 64, 0x1010, 0x1000), CONTROLS },
	/* Each has a second count, such as the time behind a bandwidth. */
	{ COUNTERS(8, 64, 0x1018, 0x1000), CONTROLS },
	{ 0 },
};

static const struct driver rows[] = {
	/* Like events share a counter. Not every event takes the global filter, and none suits all.
	 */
	SYSTEM_PMU("hns3_pmu_*", MACHINE,
		   .quirks = ACTIVE_REGISTERS | FIRMWARE_DECIDES | UNLIMITED_COUNTERS |
			     OWNER_IS_INTEGER,
		   .terms = "global=0x1", .blocks = blocks),
};

DRIVER_FILE(hns3, rows);
