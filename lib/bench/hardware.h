/* SPDX-License-Identifier: GPL-2.0 */
/* One counter in a window of RAM, and the hardware's part in running it. */
#ifndef PMUCHECK_BENCH_HARDWARE_H
#define PMUCHECK_BENCH_HARDWARE_H

#include "probes/probe.h"
#include "probes/registers.h"

struct hardware_counter {
	const struct pmu *pmu;
	struct registers registers;
	size_t low, high; /* offsets. The word at the second holds any bits past low_bits */
	int shift, low_bits, width;
	const struct counter_block *block; /* all zero if the driver's file does not have it */
	size_t unit; /* what the block's offsets start from */
	int number;
};

#define for_each_block(block, pmu)                                                             \
	for (const struct counter_block *block = next_block(pmu, (pmu)->driver.blocks); block; \
	     block = next_block(pmu, block + 1))

/* The first from @block on that is for @pmu, or NULL. */
const struct counter_block *next_block(const struct pmu *pmu, const struct counter_block *block);
/* Fills in what the driver's file says of a counter whose words have been found. */
void look_up_counter(struct hardware_counter *counter);
bool is_described(const struct hardware_counter *counter);
bool is_same_counter(const struct hardware_counter *one, const struct hardware_counter *other);

uint64_t top_value(int width);
uint64_t counter_value(const struct hardware_counter *counter);
/* Wraps at the counter's width. */
void set_counter_value(const struct hardware_counter *counter, uint64_t value);

uint32_t field_value(const struct hardware_counter *counter, struct register_field field);
void fill_field(const struct hardware_counter *counter, struct register_field field);
/* A field that the counter lacks is on. */
bool is_on(const struct hardware_counter *counter, struct register_field field);
bool is_counting(const struct hardware_counter *counter);
/* What the counter's code field should hold for @probe. */
uint32_t code_for(const struct hardware_counter *counter, const struct probe *probe);

#endif
