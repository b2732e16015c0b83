// SPDX-License-Identifier: GPL-2.0
/* The DDR controller of NXP's i.MX 8. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("imx8_ddr*", MACHINE, .probe = "event=0x4"),
};

DRIVER_FILE(fsl_imx8, rows);
