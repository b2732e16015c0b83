// SPDX-License-Identifier: GPL-2.0
#include "thunderx2.h"

#include <limits.h>

#define DMC_DATA_TRANSFERS 0xd

static const struct event_code l3c_events[] = {
	{ "read_request", 0xd }, { "writeback_request", 0xe }, { "inv_nwrite_request", 0xf },
	{ "inv_request", 0x10 }, { "evict_request", 0x13 },    { "inv_nwrite_hit", 0x14 },
	{ "inv_hit", 0x15 },	 { "read_hit", 0x17 },	       { 0 },
};

static const struct event_code dmc_events[] = {
	{ "cnt_cycles", 0x1 },
	{ "write_txns", 0xb },
	{ "data_transfers", DMC_DATA_TRANSFERS },
	{ "read_txns", 0xf },
	{ 0 },
};

static const struct event_code ccpi2_events[] = {
	{ "req_pktsent", 0x3d },
	{ "snoop_pktsent", 0x65 },
	{ "data_pktsent", 0x105 },
	{ "gic_pktsent", 0x12d },
	{ 0 },
};

/* The per-channel driver was posted in several versions. These are the events of its manual. */
static const struct event_code l3c_channel_events[] = {
	{ "read_request", 0xd },
	{ "l3_retry", 0xc },
	{ "inv_request", 0x10 },
	{ "read_hit", 0x17 },
	{ 0 },
};

static const struct event_code dmc_channel_events[] = {
	{ "cnt_cycles", 0x1 },
	{ "data_transfers", DMC_DATA_TRANSFERS },
	{ "cancelled_read_txns", 0xe },
	{ "consumed_read_txns", 0xf },
	{ 0 },
};

const struct unit units[NR_UNITS] = {
	[L3C] = { "uncore_l3c_", 4, 16, 0x18, "config:0-4", l3c_events, l3c_channel_events },
	[DMC] = { "uncore_dmc_", 4, 8, 0x10, "config:0-4", dmc_events, dmc_channel_events },
	[CCPI2] = { "uncore_ccpi2_", 8, 1, 0x200, "config:0-9", ccpi2_events, NULL },
};

const struct unit *unit_of(const struct pmu *pmu)
{
	for_each(unit, units, NR_UNITS)
		if (after_prefix(pmu->name, unit->prefix))
			return unit;
	return NULL;
}

bool is_thunderx2(const struct pmu *pmu)
{
	return unit_of(pmu);
}

struct unit_name parse_unit_name(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);
	const char *cursor = after_prefix(pmu->name, unit->prefix);
	const struct unit_name malformed = { -1, -1 };
	uint64_t socket;
	int channel;

	if (!scan_digits(&cursor, 10, &socket) || socket > INT_MAX)
		return malformed;
	channel = parse_decimal(after_prefix(cursor, "_"));
	if (*cursor && (channel < 0 || channel >= unit->channels || !unit->channel_events))
		return malformed;
	return (struct unit_name){ (int)socket, channel };
}

static void take_limits(struct pmu *pmu)
{
	pmu->driver.counters = unit_of(pmu)->counters;
	pmu->driver.code_limit = unit_of(pmu)->code_limit;
}

/* The DMC counts transfers of 16 bytes, and the driver reports those of 64. */
static uint64_t times_channels(const struct pmu *pmu, uint64_t config)
{
	const struct unit *unit = unit_of(pmu);

	return unit->channels / (unit == &units[DMC] && config == DMC_DATA_TRANSFERS ? 4 : 1);
}

/* A code of 0 stops a counter. */
#define L3C_CODE REGISTER_EACH(0xa8, 8, 3, 5)
#define DMC_CODE FIELD_AT(0x234, .shift = 1, .step = 8, .width = 5)
#define POLLED .poll_ms = 2000, .scale = times_channels

static const struct counter_block blocks[] = {
	{ .pmus = "*_l3c_*",
	  COUNTERS(4, 32, 0xac, 8),
	  POLLED,
	  .enable = L3C_CODE,
	  .code = L3C_CODE },
	{ .pmus = "*_dmc_*",
	  COUNTERS(4, 32, 0x240, 12),
	  POLLED,
	  .enable = DMC_CODE,
	  .code = DMC_CODE },
	{ 0 },
};

static const struct driver rows[] = {
	SYSTEM_PMU("uncore_[ld][3m]c_[0-9]*_[0-9]*", MACHINE), /* a PMU per channel */
	SYSTEM_PMU("uncore_l3c_*", MACHINE, .quirks = NODE_IN_NAME, .refine = take_limits,
		   .blocks = blocks),
	SYSTEM_PMU("uncore_dmc_*", MACHINE, .quirks = NODE_IN_NAME, .refine = take_limits,
		   .blocks = blocks, .clock = "cnt_cycles", .memory_reads = "data_transfers",
		   .bytes_per_read = 64),
	SYSTEM_PMU("uncore_ccpi2_*", MACHINE,
		   .quirks = ACTIVE_REGISTERS | NODE_IN_NAME | START_DISTURBS,
		   .refine = take_limits),
};

DRIVER_FILE(thunderx2, rows);
