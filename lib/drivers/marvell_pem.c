// SPDX-License-Identifier: GPL-2.0
/* Marvell's PCIe root complex. */
#include "model/driver.h"

static const struct driver rows[] = {
	/* Each event has a free-running counter. */
	SYSTEM_PMU("mrvl_pcie_rc_pmu_*", MACHINE, .quirks = UNLIMITED_COUNTERS, .code_limit = 27),
};

DRIVER_FILE(marvell_pem, rows);
