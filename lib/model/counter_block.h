/* SPDX-License-Identifier: GPL-2.0 */
/* What the register bench cannot find out by itself about a system PMU's counters. */
#ifndef PMUCHECK_COUNTER_BLOCK_H
#define PMUCHECK_COUNTER_BLOCK_H

#include "base/util.h"

struct pmu;

/* Counter N's bits begin N * step + shift bits after offset + N * stride. */
struct register_field {
	uint32_t offset, stride;
	uint8_t shift, step;
	uint8_t width; /* 0 if there is no such field */
	bool inverted; /* 0 means "on" */
};

#define FIELD_AT(place, ...) { .offset = place, __VA_ARGS__ }
#define SHARED_BIT(place, bit, ...) FIELD_AT(place, .shift = bit, .width = 1, __VA_ARGS__)
#define BIT_EACH(place, ...) FIELD_AT(place, .step = 1, .width = 1, __VA_ARGS__)
#define BYTE_EACH(place) FIELD_AT(place, .step = 8, .width = 8)
#define REGISTER_EACH(place, apart, low_bit, bits, ...) \
	FIELD_AT(place, .stride = apart, .shift = low_bit, .width = bits, __VA_ARGS__)

/* Some counters that are alike. A list of these ends with a width of 0, and the first match wins.
 */
struct counter_block {
	const char *pmus; /* a glob, if it is not for all of the row's */
	const char *identifier; /* the same, for that file of the PMU */

	uint32_t unit; /* if set, offsets are within any aligned part of the window of this size */
	uint32_t offset, stride;
	int count, width;
	int first_number; /* in the fields below */
	/* What one step of the counter is reported as, if not 1. */
	uint64_t (*scale)(const struct pmu *pmu, uint64_t config);

	struct register_field run, enable; /* it counts while neither is off */
	struct register_field code; /* holds the low bits of config */
	uint32_t code_flags; /* that go with every code */
	const char *code_format; /* the term that it holds instead */

	const char *interrupt; /* a glob of its name in /proc/interrupts */
	struct register_field interrupt_enable, overflow;
	unsigned int poll_ms; /* where that is documented */
	bool may_be_fewer; /* a device may have only some of them; else events must reach all */
	bool overflows_halfway; /* whenever its top bit changes */
	bool freezes; /* at an overflow, the hardware sets .run, which is inverted */
	bool never_wraps; /* it stops at its top, or is reset before that */
};

#define COUNTERS(number, bits, place, apart) \
	.count = number, .width = bits, .offset = place, .stride = apart
#define AT_MOST(...) COUNTERS(__VA_ARGS__), .may_be_fewer = true
#define ONE_COUNTER_AT(bits, place) COUNTERS(1, bits, place, 8)

/* The control registers of Arm's CoreSight PMU architecture, which other devices have too. */
#define CORESIGHT_CONTROLS                                      \
	.run = SHARED_BIT(0xe04, 0), .enable = BIT_EACH(0xc00), \
	.interrupt_enable = BIT_EACH(0xc40), .overflow = BIT_EACH(0xc80)

#endif
