// SPDX-License-Identifier: GPL-2.0
/* Qualcomm's L2 cache. */
#include "qcom_l2.h"

#define GLOB "l2cache_[0-9]*"

bool is_qcom_l2(const struct pmu *pmu)
{
	return glob_matches(GLOB, pmu->name);
}

/* No listed event is in column 4. These two differ only in its byte of RESR. */
static const char *const bench_events[] = { "event=0x404", "event=0x424", NULL };

static const struct driver rows[] = {
	SYSTEM_PMU(GLOB, L2, .bench_events = bench_events, .clock = "cycles"),
};

DRIVER_FILE(qcom_l2, rows);
