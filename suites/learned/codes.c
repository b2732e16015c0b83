// SPDX-License-Identifier: GPL-2.0
/* Events that differ are programmed differently. */
#include <inttypes.h>

#include "lessons.h"

FILE_ORDER(2);

#define MOST_FIELDS 16
/* Of a wide field, only so many at each end are tried. */
#define BITS_AT_EACH_END 5

/* A hash of all that the driver does for @event, with no leftovers; 0 if it does not run. */
static uint64_t treatment_of(const struct probe *event)
{
	struct started started = start_flexible(event);
	uint64_t hash = shape_of(started.read) ^ shape_of(started.start) << 1;

	probe_close(started.fd);
	for_each_store(store, started.start)
		hash = hash * 31 + store->value;
	return started.fd < 0 ? 0 : hash | 1;
}

/* The first run may find what another event left behind. */
static uint64_t settled_treatment_of(const struct probe *event)
{
	return treatment_of(event) ? treatment_of(event) : 0;
}

static bool are_treated_alike(const struct probe *one, const struct probe *other)
{
	uint64_t first = settled_treatment_of(one);

	return first && first == settled_treatment_of(other);
}

static void check_programs(const struct pmu *pmu)
{
	const struct probe *one, *other;

	line_up(pmu);
	one = lineup.families->events.items;
	other = unlike(one);
	if (are_treated_alike(one, other))
		rule_skip("no two events use one counter, and are set up differently there");
	for (int place = 1; place <= lineup.nr_places; place++) {
		start_fillers(place);
		require_that(!are_treated_alike(one, other), "an event on each counter",
			     "its code goes to the registers",
			     str("behind %d other events, %s is set up just like %s", place,
				 terms_text(one), terms_text(other)));
		close_fillers();
		rule_progress();
	}
}

COUNT_RULE(.id = "programs", .check = check_programs,
	   .says = "Two events that are set up differently on one counter are so on each.",
	   .fix = "Keep ordinary events off the fixed counters.");

/* A driver may read all counters for every event, and then choose. */
static bool follow_one_counter(const struct probe *one, const struct probe *other)
{
	const struct witness *first = learn_witness(one, 0, NULL),
			     *second = learn_witness(other, 0, NULL);

	return first && second && is_same_counter(&first->counter, &second->counter) &&
	       first->scale == second->scale;
}

/* Returns whether any of them makes a difference. */
static bool try_bits_of(const struct format *format, const struct probe *plain)
{
	int width = __builtin_popcountll(format->field.mask), lost = -1;
	uint64_t usual = settled_treatment_of(plain), value = field_of(plain, format);
	bool is_used = false;

	for (int bit = 0; bit < width; bit++) {
		struct probe flipped = with_field(*plain, format, value ^ 1ULL << bit);
		uint64_t treatment;

		if (bit >= BITS_AT_EACH_END && bit < width - BITS_AT_EACH_END)
			continue;
		treatment = settled_treatment_of(&flipped);
		is_used |= treatment && treatment != usual;
		if (treatment == usual && lost < 0 && is_used &&
		    follow_one_counter(plain, &flipped))
			lost = bit;
		/* The driver may leave a filter as it finds it, for an event that has none. */
		usual = settled_treatment_of(plain);
	}
	if (is_used)
		expect_that(lost < 0, str("format/%s", format->name),
			    "each value is refused, or goes to the registers whole",
			    str("%s=%#" PRIx64 " opens, and is set up just like %#" PRIx64,
				format->name, (uint64_t)(value ^ 1ULL << (lost & 63)), value));
	return is_used;
}

/* Nothing is promised of the first value beyond a field, except that the driver survives it. */
static void try_beyond(const struct format *format, const struct probe *plain)
{
	struct format wider = *format;
	struct probe beyond;

	wider.field.mask |= wider.field.mask << 1;
	beyond = with_field(*plain, &wider, field_unpack(format->field, UINT64_MAX) + 1);
	treatment_of(&beyond);
}

static void check_fields(const struct pmu *pmu)
{
	bool is_any_used = false;

	line_up(pmu);
	for_each(format, pmu->formats,
		 pmu->nr_formats < MOST_FIELDS ? pmu->nr_formats : MOST_FIELDS) {
		is_any_used |= try_bits_of(format, lineup.families->events.items);
		try_beyond(format, lineup.families->events.items);
		rule_progress();
	}
	if (!is_any_used)
		rule_skip("no field of an event shows in the registers");
}

LEARNED_RULE(.id = "fields", .check = check_fields, .breach = UNTIDY, .applies = is_watched,
	     .may_damage = true,
	     .says = "A value that a format allows is refused, or reaches the registers whole.",
	     .fix = "Make the format as narrow as the register's field, or refuse what does not "
		    "fit.");
