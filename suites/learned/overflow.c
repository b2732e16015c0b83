// SPDX-License-Identifier: GPL-2.0
/* Counters carry, wrap and interrupt. Only a manual says when, so a doubt blames nobody. */
#include <inttypes.h>

#include "bench/interrupt.h"
#include "lessons.h"
#include "probes/lines.h"
#include "probes/wait.h"
#include "status.h"

FILE_ORDER(3);

#define WORD_BITS 32
/* Beyond this, a wrap takes months. */
#define WIDEST_THAT_WRAPS 49
/* What a counter gains before its first interrupt is taken. The next is taken later. */
#define LATENCY 0x100
#define ASK_WHEN "if the interrupt comes only at a wrap, give interrupt_at = \"wrap\""

static enum interrupt_time interrupt_time(void)
{
	return lineup.pmu->driver.as_new->interrupt_time;
}

/* With the other counters busy too, as they were when the status was found. */
static void stage(struct scene *scene, struct witness *witness, const struct kind_of_move *kind,
		  const struct status *status)
{
	*scene = (struct scene){ witness, .moves = { { kind, 0, status } }, 1 };
	for (int place = witness->place + 1; status->is_found && place < lineup.nr_places; place++)
		scene->others[scene->nr_others++] = lineup.fillers[place];
	scene->nr_early = scene->nr_others;
}

static void pass_bit(struct play *play, int width, const struct status *status)
{
	const struct hardware_counter *counter = &play->witness->counter;

	for (int step = 0; step < 3; step++) {
		uint64_t before = counter_value(counter);

		gain(play, 3ULL << (width - 2));
		if (counter_value(counter) < before && status->is_found)
			interrupt_with(status);
		check_count(play);
	}
}

static void make_wraps(struct play *play, const struct move *move)
{
	int width = play->witness->counter.width;

	if (width > WORD_BITS)
		pass_bit(play, WORD_BITS, move->detail);
	if (width <= WIDEST_THAT_WRAPS)
		pass_bit(play, width, move->detail);
}

/* What the driver does unasked, within the time in which it must poll. */
static struct accesses await_poll(const struct witness *witness)
{
	int fd = start_pinned(&witness->probe).fd;
	uint32_t mark = watch_mark();
	struct accesses seen;

	wait_until(watch_mark() != mark, TIMEOUT_POLL);
	seen = accesses_since(mark);
	probe_close(fd);
	return seen;
}

static void skip_unless_it_wraps(const struct witness *witness, const struct status *status)
{
	struct accesses poll;

	if (has_known_interrupts(lineup.pmu) && (interrupt_time() != AT_WRAP || !status->is_found))
		skip_unsure("a count is lost at a wrap, unless the interrupt prevents that; %s",
			    status->is_found ? ASK_WHEN : "no status bit was found for it");
	poll = await_poll(witness);
	for_each_store(store, poll)
		skip_unsure(
			"a count is lost at a wrap, unless the timer's store to %s prevents that",
			register_text(store->offset));
}

/* The first and the last counter, and each that is unlike the one before it. */
static bool is_worth_playing(const struct cast *cast, int index)
{
	return !index || index == cast->count - 1 ||
	       cast->items[index]->counter.width != cast->items[index - 1]->counter.width;
}

static void check_wraps(const struct pmu *pmu)
{
	static const struct kind_of_move wraps = { "its counter wraps", .make = make_wraps };
	const struct status *statuses;
	struct scene scene;
	struct cast cast;

	line_up(pmu);
	cast = cast_on_every_counter();
	need_right_count(cast.items[0]);
	statuses = find_statuses(&cast);
	for (int index = 0; index < cast.count; index++) {
		if (!is_worth_playing(&cast, index) || !counts_right(cast.items[index]))
			continue;
		stage(&scene, cast.items[index], &wraps, &statuses[index]);
		if (judge(&scene).flaw)
			skip_unless_it_wraps(scene.witness, &statuses[index]);
		require_sound("an event whose counter wraps", &scene);
	}
}

COUNT_RULE(.id = "wraps", .check = check_wraps,
	   .says = "No count is lost or invented when a counter passes 32 bits, or wraps.",
	   .fix = "Read all of the counter, and take the difference modulo its width.");

/* With no read in between, only the handler can keep all of this. */
static void make_overflows(struct play *play, const struct move *move)
{
	const struct hardware_counter *counter = &play->witness->counter;

	for (int round = 0; round < 2; round++) {
		gain(play, ((top_value(counter->width) - counter_value(counter)) & ~3ULL) +
				   (LATENCY << round));
		interrupt_with(move->detail);
	}
}

static void make_early_interrupts(struct play *play, const struct move *move)
{
	for (int round = 0; round < 3; round++) {
		gain(play, 3ULL << (play->witness->counter.width - 3));
		interrupt_with(move->detail);
	}
}

static void expect_alike_acknowledged(const struct cast *cast, const struct status *statuses)
{
	int with_bit = 0, acknowledged = 0;

	for_each(status, statuses, cast->count) {
		with_bit += !!status->bit;
		acknowledged += status->bit && status->is_acknowledged;
	}
	if (acknowledged)
		require_equal(
			"the status of each counter", with_bit, acknowledged,
			.expected = "the handler clears it",
			.seen = str("the handler clears the overflow of %d counters, and writes "
				    "nothing for %d others",
				    acknowledged, with_bit - acknowledged));
}

/* Returns false if that depends on when the interrupt comes. */
static bool expect_kept(struct witness *witness, const struct status *status)
{
	static const struct kind_of_move at_wrap = { "two overflows", .make = make_overflows },
					 early = { "three interrupts",
						   .make = make_early_interrupts };
	struct scene scene;

	stage(&scene, witness, interrupt_time() == BEFORE_WRAP ? &early : &at_wrap, status);
	if (!interrupt_time() && judge(&scene).flaw) {
		stage(&scene, witness, &early, status);
		if (!judge(&scene).flaw)
			return false;
	}
	require_sound("an event whose counter overflows", &scene);
	return true;
}

static void check_overflow(const struct pmu *pmu)
{
	const struct status *statuses;
	bool is_any_found = false;
	struct cast cast;

	line_up(pmu);
	cast = cast_on_every_counter();
	need_right_count(cast.items[0]);
	statuses = find_statuses(&cast);
	expect_alike_acknowledged(&cast, statuses);
	for (int index = 0; index < cast.count; index++) {
		struct witness *witness = cast.items[index];

		is_any_found |= statuses[index].is_found;
		if (statuses[index].is_found && is_worth_playing(&cast, index) &&
		    counts_right(witness) && !expect_kept(witness, &statuses[index]))
			skip_unsure("a whole turn of a counter is lost " ASK_WHEN);
	}
	if (!is_any_found)
		skip_unsure("no single bit that the handler reads makes it attend to a counter");
}

static bool has_watched_interrupts(const struct pmu *pmu)
{
	return is_watched(pmu) && has_known_interrupts(pmu);
}

LEARNED_RULE(.id = "overflow", .check = check_overflow, .breach = WRONG_COUNT,
	     .applies = has_watched_interrupts,
	     .says = "The handler keeps the count of a counter that overflows, and clears the "
		     "status "
		     "of each alike.",
	     .fix = "In the handler, clear the status, update the event, and preload the counter "
		    "to "
		    "half its range.");

static bool has_timer(const struct witness *witness)
{
	int fd = start_pinned(&witness->probe).fd;
	/* A module's function has the module's name after it. */
	bool is_listed = find_line("/proc/timer_list", " #*: <*>, * \\[*\\], S:*");

	probe_close(fd);
	return is_listed || await_poll(witness).count;
}

static void check_polls(const struct pmu *pmu)
{
	struct cast cast;

	line_up(pmu);
	cast = small_cast();
	for_each_witness(witness, cast) {
		if ((*witness)->counter.width > WORD_BITS)
			continue;
		expect_that(has_timer(*witness), "a counter of 32 bits or fewer",
			    "a timer reads it before it can wrap",
			    str("%s has no interrupt and no hrtimer, and nothing read it in %d ms",
				witness_text(*witness), LONGEST_POLL_MS));
		return;
	}
	rule_skip("every counter has more than 32 bits");
}

static bool is_watched_without_interrupt(const struct pmu *pmu)
{
	return is_watched(pmu) && !has_watched_interrupts(pmu);
}

LEARNED_RULE(.id = "polls", .check = check_polls, .breach = UNCONFIRMED_BOUND,
	     .applies = is_watched_without_interrupt,
	     .says = "A counter of 32 bits or fewer that has no interrupt is polled.",
	     .fix = "Keep an hrtimer running while any event is active.");

/* NULL if one load takes both halves, or the driver may hold the counter still for its read. */
static const struct word_access *first_half_read(const struct witness *witness)
{
	const struct hardware_counter *counter = &witness->counter;
	bool are_neighbours = counter->high == counter->low + sizeof(uint32_t);

	if (counter->width <= counter->low_bits)
		return NULL;
	for_each_store(store, witness->read)
		if (store != last_store(witness->read, store->offset))
			return NULL;
	for_each_load(load, witness->read)
		if (is_counter_word(witness, load->offset))
			return are_neighbours && (load->flags & IS_HALF) ? NULL : load;
	return NULL;
}

static void make_carry(struct play *play, const struct move *move)
{
	const struct hardware_counter *counter = &play->witness->counter;
	struct trap carry = { first_half_read(play->witness)->offset, .countdown = 1 };
	uint64_t low_top = top_value(counter->low_bits), before, carried;
	struct reading torn;

	(void)move;
	gain(play, ((low_top - (counter_value(counter) & low_top)) & ~3ULL) - LATENCY / 2);
	before = play->expected;
	play->expected += LATENCY * play->witness->scale;
	carried = counter_value(counter) + LATENCY;
	carry.target = counter->high;
	carry.keep = ~top_value(counter->width - counter->low_bits);
	carry.set = carried >> counter->low_bits;
	add_trap(carry);
	carry.target = counter->low;
	carry.keep = ~(low_top << counter->shift);
	carry.set = (carried & low_top) << counter->shift;
	add_trap(carry);
	torn = counter_read(play->fd);
	if (torn.count != before && torn.count != play->expected)
		play->flaw =
			str("it reads %" PRId64 ", and not %" PRIu64, (int64_t)torn.count, before);
}

static void check_carries(const struct pmu *pmu)
{
	static const struct kind_of_move carry = { "a carry between the loads of its halves",
						   .make = make_carry };
	bool has_halves = false;
	struct cast cast;

	line_up(pmu);
	cast = small_cast();
	for_each_witness(witness, cast) {
		if (!first_half_read(*witness))
			continue;
		has_halves = true;
		require_sound("an event whose counter carries",
			      &(struct scene){ *witness, .moves = { { .kind = &carry } }, 1 });
	}
	if (!has_halves)
		rule_skip("no running counter is read in two halves");
}

LEARNED_RULE(.id = "carries", .check = check_carries, .breach = UNCONFIRMED_BOUND,
	     .applies = is_watched,
	     .says = "A counter that carries between the loads of its halves is read right.",
	     .fix = "Unless one half latches the other, read the upper again until it is the "
		    "same.");
