// SPDX-License-Identifier: GPL-2.0
/* HiSilicon's PCIe PMU, and its tracer. */
#include "model/driver.h"

#define CONTROLS                                                             \
	.run = SHARED_BIT(0x0, 0), .enable = REGISTER_EACH(0x10, 8, 20, 1),  \
	.code = REGISTER_EACH(0x10, 8, 0, 16), .interrupt = "hisi_pcie_pmu", \
	.interrupt_enable = REGISTER_EACH(0x154, 8, 0, 1, .inverted = true), \
	.overflow = REGISTER_EACH(0x150, 8, 0, 1)

static const struct counter_block blocks[] = {
	{ COUNTERS(8, 64, 0x90, 8), CONTROLS },
	/* Each has a second count, such as the time behind a bandwidth. */
	{ COUNTERS(8, 64, 0x110, 8), CONTROLS },
	{ 0 },
};

static const struct driver rows[] = {
	/* The like events of a group share one counter. */
	SYSTEM_PMU("hisi_pcie*", MACHINE,
		   .quirks = ACTIVE_REGISTERS | UNLIMITED_COUNTERS | OWNER_IS_INTEGER,
		   .terms = "port=0x1", .blocks = blocks),
	OTHER_PMU("hisi_ptt*", .quirks = OWNER_IS_INTEGER),
};

DRIVER_FILE(hisi_pcie, rows);
