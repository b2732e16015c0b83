// SPDX-License-Identifier: GPL-2.0
#include "witness.h"

#include <stdlib.h>

#include "bench/discover.h"
#include "probes/counter.h"

#define WORD ((int)sizeof(uint32_t))
/* A driver that takes fewer bits has read its width from a register that nobody has given. */
#define LEAST_WIDTH 16
/* A store that changes more than these is no mere command. */
#define MOST_COMMAND_BITS 3

bool is_counter_word(const struct witness *witness, size_t offset)
{
	const struct hardware_counter *counter = &witness->counter;

	return offset == counter->low ||
	       (counter->width > counter->low_bits && offset == counter->high);
}

static bool may_be_counter(const struct witness *witness, size_t offset)
{
	for_each_load(load, witness->read)
		if (load->offset == offset)
			return !(load->flags & IS_OF_CONSTANT);
	return false;
}

/* A driver that takes a reset for granted would count what was left there at every read. */
static void wipe_leftovers(const struct witness *witness)
{
	for_each_load(load, witness->read)
		if (may_be_counter(witness, load->offset) &&
		    !first_store(witness->start, load->offset) &&
		    !first_store(witness->read, load->offset))
			register_write(watched, load->offset, 0);
}

static bool is_listed(const size_t *words, size_t count, size_t offset)
{
	for_each(word, words, count)
		if (*word == offset)
			return true;
	return false;
}

static uint64_t discover_around(struct witness *witness, int fd, size_t offset)
{
	uint64_t scale = discover_among(fd, &witness->counter, &offset, 1);
	size_t *words = rule_alloc(witness->read.count * sizeof(*words)), count = 0;

	if (!scale)
		return 0;
	/* A word that weighs 65,536 has its lower 16 bits elsewhere, and perhaps far away. */
	for_each_load(load, witness->read)
		if (may_be_counter(witness, load->offset) &&
		    !is_listed(words, count, load->offset) &&
		    (scale == 1 << LEAST_WIDTH ||
		     labs((long)load->offset - (long)offset) <= 2L * WORD))
			words[count++] = load->offset;
	return discover_among(fd, &witness->counter, words, count);
}

/* From the last load back: a word that says where the counter is comes before it, and is spared. */
static uint64_t discover(struct witness *witness, int fd)
{
	uint64_t scale = 0;

	wipe_leftovers(witness);
	for (size_t left = witness->read.count; left && !scale; left--)
		if (may_be_counter(witness, witness->read.items[left - 1].offset))
			scale = discover_around(witness, fd, witness->read.items[left - 1].offset);
	return scale;
}

static void add_reset(struct witness *witness, struct trap reset)
{
	for_each(earlier, witness->resets, witness->nr_resets)
		if (earlier->offset == reset.offset && earlier->on_store == reset.on_store &&
		    earlier->mask == reset.mask && earlier->value == reset.value)
			return;
	if (witness->nr_resets < MAX_RESETS)
		witness->resets[witness->nr_resets++] = reset;
}

static void guess_resets_in(struct witness *witness, struct accesses list)
{
	for_each_store(store, list) {
		uint32_t changed = store->value ^ store->was;

		if (is_counter_word(witness, store->offset))
			continue;
		add_reset(witness, (struct trap){ store->offset, .on_store = true, UINT32_MAX,
						  store->value });
		if (__builtin_popcount(changed) > MOST_COMMAND_BITS)
			continue;
		for (; changed; changed &= changed - 1)
			add_reset(witness, (struct trap){ store->offset, .on_store = true,
							  changed & -changed,
							  store->value & changed & -changed });
	}
}

static void start_two_copies(struct witness *witness)
{
	struct started first = start_flexible(&witness->probe),
		       second = start_flexible(&witness->probe);

	witness->copies[0] = first.start;
	witness->copies[1] = second.start;
	probe_close(second.fd);
	probe_close(first.fd);
}

struct witness *learn_witness(const struct probe *probe, int place, const struct probe *contrast)
{
	struct witness *witness = rule_alloc(sizeof(*witness));
	struct started other = { .fd = -1 }, own;

	*witness = (struct witness){ .probe = *probe,
				     .place = place,
				     .counter = { lineup.pmu, .registers = watched },
				     .nr_resets = 1 };
	rule_progress();
	start_fillers(place);
	if (contrast)
		other = start_flexible(contrast);
	probe_close(other.fd);
	own = start_flexible(probe);
	if (own.fd >= 0) {
		witness->start = own.start;
		witness->read = own.read;
		witness->stop = ACCESSES_OF(counter_disable(own.fd));
		counter_enable(own.fd);
		witness->scale = discover(witness, own.fd);
	}
	probe_close(own.fd);
	close_fillers();
	if (contrast)
		start_two_copies(witness);
	if (!witness->scale || witness->counter.width < LEAST_WIDTH)
		return NULL;
	if (other.fd >= 0 && shape_of(other.read) == shape_of(own.read))
		witness->contrast = other.start;
	guess_resets_in(witness, witness->read);
	guess_resets_in(witness, witness->start);
	add_reset(witness, (struct trap){ .offset = witness->counter.low });
	return witness;
}

void arm_reset(const struct witness *witness, int reset)
{
	struct trap trap = witness->resets[reset];

	clear_traps();
	if (!reset)
		return;
	trap.target = witness->counter.low;
	add_trap(trap);
	trap.target = witness->counter.high;
	if (is_counter_word(witness, trap.target))
		add_trap(trap);
}

const char *reset_text(const struct trap *reset)
{
	if (!reset->on_store)
		return "a load of it";
	if (reset->mask == UINT32_MAX)
		return str("a store of %#x to %s", reset->value, register_text(reset->offset));
	return str("a store of %d to bit %d of %s", !!reset->value, __builtin_ctz(reset->mask),
		   register_text(reset->offset));
}

const char *witness_text(const struct witness *witness)
{
	if (!witness->place)
		return terms_text(&witness->probe);
	return str("%s behind %d other events", terms_text(&witness->probe), witness->place);
}
