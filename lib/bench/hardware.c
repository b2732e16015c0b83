// SPDX-License-Identifier: GPL-2.0
#include "hardware.h"

#define WORD_BITS 32

const struct counter_block *next_block(const struct pmu *pmu, const struct counter_block *block)
{
	for (; block && block->width; block++)
		if ((!block->pmus || glob_matches(block->pmus, pmu->name)) &&
		    (!block->identifier ||
		     glob_matches(block->identifier, pmu_file(pmu, "identifier") ?: "")))
			return block;
	return NULL;
}

static bool take_place_in(struct hardware_counter *counter, const struct counter_block *block,
			  size_t offset)
{
	size_t unit = block->unit ? offset - offset % block->unit : 0;
	size_t distance = offset - unit - block->offset;

	if (distance % block->stride || distance / block->stride >= (size_t)block->count)
		return false;
	counter->block = block;
	counter->unit = unit;
	counter->number = block->first_number + (int)(distance / block->stride);
	counter->width = block->width;
	return true;
}

void look_up_counter(struct hardware_counter *counter)
{
	static const struct counter_block undescribed;
	/* A mesh counts the low 16 bits at a node, and the rest in its central counters. */
	size_t offset = counter->low_bits < WORD_BITS ? counter->high : counter->low;

	counter->block = &undescribed;
	for_each_block(block, counter->pmu)
		if (take_place_in(counter, block, offset))
			return;
}

bool is_described(const struct hardware_counter *counter)
{
	return counter->block->width;
}

bool is_same_counter(const struct hardware_counter *one, const struct hardware_counter *other)
{
	return one->low == other->low && one->shift == other->shift;
}

uint64_t top_value(int width)
{
	return width < 64 ? (1ULL << width) - 1 : UINT64_MAX;
}

static uint64_t low_mask(const struct hardware_counter *counter)
{
	return (1ULL << counter->low_bits) - 1;
}

uint64_t counter_value(const struct hardware_counter *counter)
{
	uint64_t value = register_read(counter->registers, counter->low) >> counter->shift &
			 low_mask(counter);

	if (counter->width > counter->low_bits)
		value |= (uint64_t)register_read(counter->registers, counter->high)
			 << counter->low_bits;
	return value & top_value(counter->width);
}

void set_counter_value(const struct hardware_counter *counter, uint64_t value)
{
	uint32_t mask = low_mask(counter) << counter->shift;
	uint32_t others = register_read(counter->registers, counter->low) & ~mask;
	uint32_t kept = 0;

	value &= top_value(counter->width);
	register_write(counter->registers, counter->low, others | (value << counter->shift & mask));
	if (counter->width <= counter->low_bits)
		return;
	/* A top bit that each read presets seems to be no part of the counter. */
	if (!is_described(counter))
		kept = register_read(counter->registers, counter->high) &
		       ~top_value(counter->width - counter->low_bits);
	register_write(counter->registers, counter->high, kept | value >> counter->low_bits);
}

static size_t word_of(const struct hardware_counter *counter, struct register_field field,
		      int *shift)
{
	int bit = field.shift + counter->number * field.step;

	*shift = bit % WORD_BITS;
	return counter->unit + field.offset + (size_t)counter->number * field.stride +
	       bit / WORD_BITS * sizeof(uint32_t);
}

uint32_t field_value(const struct hardware_counter *counter, struct register_field field)
{
	int shift;
	size_t offset = word_of(counter, field, &shift);

	return register_read(counter->registers, offset) >> shift & top_value(field.width);
}

void fill_field(const struct hardware_counter *counter, struct register_field field)
{
	int shift;
	size_t offset = word_of(counter, field, &shift);

	if (field.width)
		register_write(counter->registers, offset,
			       register_read(counter->registers, offset) | top_value(field.width)
										   << shift);
}

bool is_on(const struct hardware_counter *counter, struct register_field field)
{
	return !field.width || !field_value(counter, field) == field.inverted;
}

bool is_counting(const struct hardware_counter *counter)
{
	const struct driver *driver = &counter->pmu->driver;
	uint32_t running = driver->run_control.running;

	return (register_read(counter->registers, driver->run_control.offset) & running) ==
		       running &&
	       is_on(counter, counter->block->run) && is_on(counter, counter->block->enable);
}

uint32_t code_for(const struct hardware_counter *counter, const struct probe *probe)
{
	const struct counter_block *block = counter->block;
	const struct format *format =
		block->code_format ? pmu_format(counter->pmu, block->code_format) : NULL;
	uint64_t code = probe->attr.config;

	if (format)
		code = field_unpack(format->field,
				    probe_encoding(probe).config[format->field.word]);
	return (code | block->code_flags) & top_value(block->code.width);
}
