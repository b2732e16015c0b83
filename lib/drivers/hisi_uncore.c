// SPDX-License-Identifier: GPL-2.0
/* The uncore PMUs of HiSilicon's CPU and I/O dies. */
#include "model/driver.h"

#define QUIRKS (OWNER_IS_INTEGER | MAY_HAVE_NO_CPUS)

/* Version 1 of the DDR controller has a register for each event. */
static const struct event_code ddrc_counters[] = {
	{ "flux_wr", 0x380 },	{ "flux_rd", 0x384 }, { "flux_wcmd", 0x388 },
	{ "flux_rcmd", 0x38c }, { "pre_cmd", 0x3c0 }, { "act_cmd", 0x3c4 },
	{ "rnk_chg", 0x3cc },	{ "rw_chg", 0x3d0 },  { 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("hisi_sccl*_ddrc*_*", MACHINE, .quirks = QUIRKS, .counters = 8),
	SYSTEM_PMU("hisi_sccl*_ddrc*", MACHINE, .quirks = QUIRKS, .code_limit = 0x8,
		   .dedicated = ddrc_counters),
	SYSTEM_PMU("hisi_s[ci]cl*", MACHINE, .quirks = QUIRKS),
	SYSTEM_PMU("hisi_scl*", MACHINE, .quirks = QUIRKS),
};

DRIVER_FILE(hisi_uncore, rows);
