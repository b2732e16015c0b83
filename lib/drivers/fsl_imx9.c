// SPDX-License-Identifier: GPL-2.0
/* The DDR controller of NXP's i.MX 9. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("imx9_ddr*", MACHINE, .probe = "event=0x1"),
};

DRIVER_FILE(fsl_imx9, rows);
