// SPDX-License-Identifier: GPL-2.0
/* Fujitsu's memory and PCI controllers. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("mac_iod*_mac*_ch*", MACHINE, .counters = 8),
	SYSTEM_PMU("pci_iod*_pci*", MACHINE, .counters = 8),
};

DRIVER_FILE(fujitsu_uncore, rows);
