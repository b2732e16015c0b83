// SPDX-License-Identifier: GPL-2.0
/* Synopsys's DesignWare PCIe root port. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("dwc_rootport_*", MACHINE, .parameters = "lane=0"),
};

DRIVER_FILE(dwc_pcie, rows);
