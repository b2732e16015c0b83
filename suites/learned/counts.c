// SPDX-License-Identifier: GPL-2.0
/* Whatever happens to other events, an event reports what its own counter gained. */
#include "bench/discover.h"
#include "lessons.h"

FILE_ORDER(1);

#define NEIGHBOURS_GAIN 0x1234
#define LARGE_STEP 0x12345670

static void move_neighbours(struct play *play, const struct move *move)
{
	const struct cast *cast = move->detail;

	for_each_witness(other, *cast)
		if (!is_same_counter(&(*other)->counter, &play->witness->counter))
			set_counter_value(&(*other)->counter, NEIGHBOURS_GAIN);
	gain(play, LARGE_STEP & top_value(play->witness->counter.width - 3));
}

static bool has_stores(struct accesses list)
{
	for_each_store(store, list)
		return true;
	return false;
}

/* A word that a read selects, or that no start sets up, may rightly serve several events. */
static void require_own_word(const struct witness *witness, const struct cast *cast)
{
	if (!witness || has_stores(witness->read) || !has_stores(witness->start))
		return;
	for_each_witness(other, *cast)
		if ((*other)->place < witness->place &&
		    !is_same_event(&(*other)->probe, &witness->probe))
			require_that(!is_same_counter(&(*other)->counter, &witness->counter),
				     "an event on each counter", "a counter of its own",
				     str("%s follows the %s of %s", witness_text(witness),
					 register_text(witness->counter.low),
					 terms_text(&(*other)->probe)));
}

/* And one more than the lineup has, in case that runs too. */
static void require_own_counters(const struct cast *cast)
{
	const struct family *largest = lineup.families;

	for_each_witness(witness, *cast)
		if ((*witness)->place < largest->nr_places)
			require_own_word(*witness, cast);
	for_each(event, largest->events.items, largest->events.count < 2 ? 0 : 2)
		require_own_word(learn_witness(event, largest->nr_places, NULL), cast);
}

static void note_if_per_cpu(const struct witness *witness)
{
	int home = lineup.cpu, other = cpuset_next(&lineup.pmu->machine->topology.online, home);
	const struct witness *elsewhere;

	if (pmu_file(lineup.pmu, "cpumask") || other < 0)
		return;
	move_lineup(other);
	elsewhere = learn_witness(&witness->probe, witness->place, NULL);
	move_lineup(home);
	if (elsewhere && !is_same_counter(&elsewhere->counter, &witness->counter))
		rule_note_for((struct tag){ TAG_UNSURE, "per-cpu",
					    "each CPU has a counter of its own, so no cpumask was "
					    "asked for" });
}

static void check_exact_counts(const struct pmu *pmu)
{
	static const struct kind_of_move neighbours = { "a move of each counter",
							.make = move_neighbours };
	struct cast cast;

	line_up(pmu);
	cast = cast_on_every_counter();
	rule_measure("counters", cast.count);
	note_if_per_cpu(cast.items[0]);
	for_each_witness(witness, cast) {
		struct scene scene = { *witness, .moves = { { &neighbours, 0, &cast } }, 1 };

		require_sound("an event on each counter", &scene);
	}
	require_own_counters(&cast);
}

COUNT_RULE(.id = "exact-counts", .check = check_exact_counts,
	   .says = "On each counter, an event reports what that gained, and nothing of the "
		   "others'.",
	   .fix = "Check each counter's offset, prev_count and mask, and that add() fails once all "
		  "are taken.");

static void play_lessons(enum lesson_name first, enum lesson_name last)
{
	int judged = 0;

	for (const struct lesson *lesson = &lessons[first]; lesson <= &lessons[last]; lesson++)
		judged += require_lesson(lesson);
	if (!judged)
		rule_skip("%s was not to be had on one counter", lessons[first].offender);
}

#define CHECK_OF(name, first, last)                     \
	static void check_##name(const struct pmu *pmu) \
	{                                               \
		line_up(pmu);                           \
		play_lessons(first, last);              \
	}

CHECK_OF(restarts, RESTARTS, RESTARTS)
CHECK_OF(stops, STOPS, STOPS)
CHECK_OF(starts, STARTS, STARTS)
CHECK_OF(twins, TWINS, TWINS)
CHECK_OF(refusals, REFUSALS, FILTERED_REFUSALS)
CHECK_OF(migrations, MIGRATIONS, MIGRATIONS)
CHECK_OF(throttles, THROTTLES, THROTTLES)

COUNT_RULE(.id = "restarts", .check = check_restarts,
	   .says = "No count is lost or invented when an event is stopped and started again.",
	   .fix = "Read the counter in stop(), and make prev_count agree with it in start().");

COUNT_RULE(.id = "stop-spares-others", .check = check_stops,
	   .says = "Stopping one event leaves the others counting.",
	   .fix = "Change only the event's own bits, and stop the PMU with its last event.");

COUNT_RULE(.id = "start-spares-others", .check = check_starts,
	   .says = "Starting one event leaves the others' counts and codes as they were.",
	   .fix = "Reset and program only the event's own counter.");

COUNT_RULE(.id = "own-counter", .check = check_twins,
	   .says = "An event that is opened twice does not disturb itself.",
	   .fix = "In add(), refuse a fixed counter that is taken.");

/* One counter cannot count under two filters, unless a read selects another behind its word. */
static void require_apart(const struct witness *one, const struct witness *other)
{
	int first = start_pinned(&one->probe).fd, second = start_flexible(&other->probe).fd;

	if (first >= 0 && second >= 0 && !has_stores(one->read) && scale_of(first, &one->counter))
		require_that(!scale_of(second, &one->counter), "an event with a filter",
			     "a counter of its own",
			     str("%s follows the %s of %s", witness_text(other),
				 register_text(one->counter.low), witness_text(one)));
	probe_close(second);
	probe_close(first);
}

static void check_filters(const struct pmu *pmu)
{
	struct cast cast;

	line_up(pmu);
	cast = filtered_cast();
	for (int index = 1; index < cast.count; index++)
		require_apart(cast.items[0], cast.items[index]);
	play_lessons(FILTERED_STARTS, FILTERED_STOPS);
}

static bool has_watched_filters(const struct pmu *pmu)
{
	for_each_format(format, pmu)
		if (has_events(pmu) && is_filter(pmu, format))
			return is_watched(pmu);
	return false;
}

LEARNED_RULE(.id = "own-filter", .check = check_filters, .breach = WRONG_COUNT,
	     .applies = has_watched_filters,
	     .says = "An event keeps its filter while others start and stop.",
	     .fix = "Where counters share a filter, refuse in add() an event that needs another, "
		    "and clear it only with its last user.");

COUNT_RULE(.id = "refusal-is-harmless", .check = check_refusals,
	   .says = "A refused open, with or without a filter, leaves the registers as they were.",
	   .fix = "Leave the hardware alone in event_init(); program it in add() and start().");

COUNT_RULE(.id = "counts-survive", .check = check_migrations, .may_damage = true,
	   .says = "No count is lost or invented when events move to another CPU.",
	   .fix = "Read the counter in del(), and make prev_count agree with it in add().");

COUNT_RULE(.id = "throttling", .check = check_throttles, .may_damage = true,
	   .says = "No count is lost when a throttled leader stops and starts an event, with no "
		   "del() or add().",
	   .fix = "Make stop() read the counter whatever its flags, and do nothing if the event "
		  "has "
		  "stopped already.");
