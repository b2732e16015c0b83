// SPDX-License-Identifier: GPL-2.0
/* HiSilicon's PCIe PMU, and its tracer. */
#include "model/driver.h"

static const struct driver rows[] = {
	/* The like events of a group share one counter. */
	SYSTEM_PMU("hisi_pcie*", MACHINE, .quirks = UNLIMITED_COUNTERS | OWNER_IS_INTEGER,
		   .terms = "port=0x1"),
	OTHER_PMU("hisi_ptt*", .quirks = OWNER_IS_INTEGER),
};

DRIVER_FILE(hisi_pcie, rows);
