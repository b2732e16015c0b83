// SPDX-License-Identifier: GPL-2.0
/* Arm's Cache Coherent Network. */
#include "model/driver.h"

#define VALID_FLITS "type=0x8,event=0x4,xp=0x0,vc=0x0,bus=0x0"

/* From Documentation/admin-guide/perf/arm-ccn.rst. */
static const struct documented_event documented[] = {
	{ "xp_watchpoint", { "xp", "vc", "port", "dir", "cmp_l", "cmp_h", "mask" } },
	{ "xp_*", { "xp", "vc", "bus" } },
	{ 0 },
};

#define DEBUG_AND_TRACE                                                     \
	.unit = 0x10000, .run = SHARED_BIT(0x1a8, 0), .interrupt = "*.pmu", \
	.interrupt_enable = SHARED_BIT(0x1a8, 6), .overflow = BIT_EACH(0x198)

/* A crosspoint feeds at most four of the counters. */
static const char *const bench_events[] = { "type=0x8,event=0x4,xp=0x1,vc=0x0,bus=0x0", NULL };

static const struct counter_block blocks[] = {
	{ COUNTERS(8, 32, 0x100, 8), DEBUG_AND_TRACE },
	{ ONE_COUNTER_AT(40, 0x140), .first_number = 8, DEBUG_AND_TRACE },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("ccn", MACHINE, .probe = VALID_FLITS, .documented = documented,
		   .quirks = ACTIVE_REGISTERS, .blocks = blocks, .bench_events = bench_events,
		   .clock = "cycles"),
	SYSTEM_PMU("ccn_*", MACHINE, .probe = VALID_FLITS, .documented = documented,
		   .quirks = ACTIVE_REGISTERS, .blocks = blocks, .bench_events = bench_events,
		   .clock = "cycles"),
};

DRIVER_FILE(arm_ccn, rows);
