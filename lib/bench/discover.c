// SPDX-License-Identifier: GPL-2.0
#include "discover.h"

#include <stdlib.h>

#include "probes/counter.h"

#define WORD sizeof(uint32_t)
#define MAX_WORDS 64
/* A driver may report quarters, and a word may hold two 16-bit counters. */
#define STEP 4U
#define STEP_IN_EACH_HALF (STEP | STEP << 16)
#define UPPER_HALF_WEIGHT (1 << 16)

struct search {
	int fd;
	struct registers registers;
	size_t words[MAX_WORDS]; /* that move the count */
	size_t nr_words;
};

/*
 * What the count gains when @bits go from 0 to 1 in each word from @start to @end. Nothing carries.
 * A read may clear or preload a counter, and what the driver has written is left alone.
 */
static uint64_t effect(const struct search *search, size_t start, size_t end, uint32_t bits)
{
	volatile uint32_t *words = (volatile uint32_t *)(search->registers.base + start);
	size_t count = (end - start) / WORD;
	uint32_t *saved = allocated(calloc(count, WORD));
	uint64_t gain;

	for (size_t i = 0; i < count; i++)
		saved[i] = words[i];
	for (size_t i = 0; i < count; i++)
		if (words[i] & bits)
			words[i] &= ~bits;
	gain = -counter_read(search->fd).count;
	for (size_t i = 0; i < count; i++)
		words[i] |= bits;
	gain += counter_read(search->fd).count;
	for (size_t i = 0; i < count; i++)
		if (words[i] == (saved[i] | bits))
			words[i] = saved[i];
	free(saved);
	return gain;
}

static uint64_t weight_of(const struct search *search, size_t word, int shift)
{
	return effect(search, word, word + WORD, STEP << shift) / STEP;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves the range */
static void bisect(struct search *search, size_t start, size_t end)
{
	size_t middle = start + (end - start) / WORD / 2 * WORD;

	if (search->nr_words == MAX_WORDS || !effect(search, start, end, STEP_IN_EACH_HALF))
		return;
	if (middle == start) {
		search->words[search->nr_words++] = start;
		return;
	}
	bisect(search, start, middle);
	bisect(search, middle, end);
}

/* Of several that a driver adds up, the first is played. */
static uint64_t choose_low_word(const struct search *search, struct hardware_counter *counter)
{
	uint64_t least = 0;

	for_each(word, search->words, search->nr_words) {
		int shift = weight_of(search, *word, 0) ? 0 : 16;
		uint64_t weight = weight_of(search, *word, shift);

		if (weight && (!least || weight < least)) {
			least = weight;
			counter->low = *word;
			counter->shift = shift;
		}
	}
	return least;
}

static bool choose_high_word(const struct search *search, struct hardware_counter *counter,
			     uint64_t scale)
{
	for_each(word, search->words, search->nr_words) {
		uint64_t weight = weight_of(search, *word, 0);

		if (weight == scale << 16 || weight == scale << 32) {
			counter->high = *word;
			counter->low_bits = weight == scale << 16 ? 16 : 32;
			return true;
		}
	}
	counter->high = counter->low + WORD;
	counter->low_bits = 32 - counter->shift;
	return false;
}

static int bits_in_use(const struct search *search, size_t word)
{
	int bits = 32;

	while (bits > 1 && !effect(search, word, word + WORD, 1U << (bits - 1)))
		bits--;
	return bits;
}

static uint64_t measure_counter(const struct search *search, struct hardware_counter *counter)
{
	uint64_t scale = choose_low_word(search, counter);
	bool has_high_word;

	if (!scale)
		return 0;
	has_high_word = choose_high_word(search, counter, scale);
	look_up_counter(counter);
	if (!is_described(counter))
		counter->width = has_high_word ?
					 counter->low_bits + bits_in_use(search, counter->high) :
					 bits_in_use(search, counter->low) - counter->shift;
	return scale;
}

static void search_block(struct search *search, const struct counter_block *block)
{
	size_t size = search->registers.size / WORD * WORD, apart = block->unit ?: size;
	size_t length =
		(size_t)(block->count - 1) * block->stride + (block->width > 32 ? 2 : 1) * WORD;

	for (size_t start = block->offset; start + length <= size; start += apart)
		bisect(search, start, start + length);
}

/* Other words may say where the counters are, so they are touched only as a last resort. */
uint64_t discover_counter(int fd, struct hardware_counter *counter)
{
	struct search search = { .fd = fd, .registers = counter->registers };
	uint64_t scale;

	for_each_block(block, counter->pmu)
		search_block(&search, block);
	scale = measure_counter(&search, counter);
	if (scale && scale < UPPER_HALF_WEIGHT && (counter->width <= 32 || search.nr_words > 1))
		return scale;
	search.nr_words = 0;
	if (search.registers.size >= WORD)
		bisect(&search, 0, search.registers.size / WORD * WORD);
	return measure_counter(&search, counter);
}

uint64_t discover_among(int fd, struct hardware_counter *counter, const size_t *words, size_t count)
{
	struct search search = { .fd = fd, .registers = counter->registers };

	for_each(word, words, count)
		bisect(&search, *word, *word + WORD);
	return measure_counter(&search, counter);
}

uint64_t scale_of(int fd, const struct hardware_counter *counter)
{
	const struct search search = { .fd = fd, .registers = counter->registers };

	return weight_of(&search, counter->low, counter->shift);
}
