// SPDX-License-Identifier: GPL-2.0
/* The tag-and-data units of Marvell's last-level cache. */
#include "model/driver.h"

static const struct driver rows[] = {
	SYSTEM_PMU("tad", MACHINE, .probe = "event=0x1"),
};

DRIVER_FILE(cn10k_tad, rows);
