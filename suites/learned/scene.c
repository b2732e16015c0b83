// SPDX-License-Identifier: GPL-2.0
#include "scene.h"

#include <inttypes.h>
#include <string.h>

#include "engine/changes.h"
#include "engine/trace.h"
#include "probes/counter.h"
#include "probes/unplug.h"
#include "settings.h"

#define LEFT_OVER 0x5a5a5a58
/* Multiples of 4, as a driver may report quarters. */
#define LEAST_GAIN 1000
#define GAINS_APART 12

void gain(struct play *play, uint64_t steps)
{
	const struct hardware_counter *counter = &play->witness->counter;

	set_counter_value(counter, counter_value(counter) + steps);
	play->expected += steps * play->witness->scale;
}

void check_count(struct play *play)
{
	struct reading reading;
	struct accesses read;
	bool is_readable;

	if (play->flaw || play->is_void)
		return;
	read = ACCESSES_OF(is_readable = counter_try_read(play->fd, &reading));
	/* It has been given another counter, or none. */
	play->is_void = !is_readable || (read.count && !loads(read, play->witness->counter.low));
	play->is_surplus = !play->is_void && reading.count > play->expected;
	if (!play->is_void && reading.count != play->expected)
		play->flaw = str("it reads %" PRId64 ", and not %" PRIu64, (int64_t)reading.count,
				 play->expected);
}

void start_other(struct play *play, int index)
{
	struct probe other = on_owner(play->scene->others[index]);

	if (play->others[index] < 0)
		play->others[index] = probe_open(&other);
	if (play->others[index] >= 0)
		counter_enable(play->others[index]);
}

static bool needs_leader(const struct scene *scene)
{
	for_each(move, scene->moves, scene->nr_moves)
		if (move->kind->needs_leader)
			return true;
	return false;
}

static int open_calm_leader(const struct probe *member)
{
	struct probe leader = software_beside(member, PERF_COUNT_SW_CPU_CLOCK);

	leader.attr.pinned = 1;
	leader.attr.sample_period = CALM_PERIOD_NS;
	return open_control(&leader);
}

static void start_witness(struct play *play)
{
	const struct witness *witness = play->witness;
	struct probe probe = on_owner(witness->probe);

	/* As an earlier user might have left it, unless the driver cleans up after each. */
	if (!first_store(witness->stop, witness->counter.low))
		set_counter_value(&witness->counter,
				  LEFT_OVER & top_value(witness->counter.width - 2));
	probe.attr.pinned = !needs_leader(play->scene);
	if (!probe.attr.pinned)
		probe.group = play->leader = open_calm_leader(&probe);
	play->fd = probe_open(&probe);
	play->is_void = play->fd < 0;
	if (play->fd >= 0)
		counter_enable(play->fd);
	if (play->leader >= 0)
		counter_enable(play->leader);
}

static const struct word_access *selector_of(const struct witness *witness)
{
	for_each_store(store, witness->read)
		if (store == last_store(witness->read, store->offset) &&
		    !is_counter_word(witness, store->offset) &&
		    !loads(witness->read, store->offset))
			return store;
	return NULL;
}

/* Where a read first selects its counter, RAM has one word for all, and the others spoil it. */
static bool has_used_another_bank(const struct witness *witness, struct accesses since)
{
	const struct word_access *selector = selector_of(witness);
	bool is_another = false;

	for_each_access(access, since) {
		if (is_another && is_counter_word(witness, access->offset))
			return true;
		if (selector && access->offset == selector->offset)
			is_another = access->value != selector->value;
	}
	return false;
}

static void make_move(struct play *play, const struct move *move)
{
	uint64_t steps = LEAST_GAIN + GAINS_APART * (move - play->scene->moves + 1);
	uint32_t mark = watch_mark();

	gain(play, steps);
	move->kind->make(play, move);
	check_count(play);
	if (!play->flaw && !play->is_void)
		play->flaw = lost_setting(play->witness, accesses_since(mark));
	if (play->flaw && has_used_another_bank(play->witness, accesses_since(play->mark))) {
		rule_note_for((struct tag){ TAG_UNSURE, "banks",
					    "counters are behind a selector, so only one at a time "
					    "was judged" });
		play->flaw = NULL;
		play->is_void = true;
	}
	gain(play, 2 * steps);
	check_count(play);
}

static void clear_away(struct play *play)
{
	for_each(fd, play->others, play->scene->nr_others)
		probe_close(*fd);
	probe_close(play->fd);
	probe_close(play->leader);
	close_fillers();
	clear_traps();
	set_counter_value(&play->witness->counter, 0);
	if (changes_pending()) {
		bring_back(lineup.cpu);
		follow_owner();
	}
}

static struct outcome play_once(const struct scene *scene, int reset)
{
	struct play play = { .scene = scene, .witness = scene->witness, .leader = -1 };
	int made = 0;

	rule_progress();
	trace_restart();
	memset(play.others, -1, sizeof(play.others));
	start_fillers(play.witness->place);
	for (int index = 0; index < scene->nr_early; index++)
		start_other(&play, index);
	arm_reset(play.witness, reset);
	play.mark = watch_mark();
	start_witness(&play);
	check_count(&play);
	gain(&play, LEAST_GAIN);
	check_count(&play);
	check_count(&play);
	while (!play.flaw && !play.is_void && made < scene->nr_moves)
		make_move(&play, &scene->moves[made++]);
	clear_away(&play);
	return (struct outcome){ play.flaw, play.is_void, play.is_surplus, made };
}

static bool explains_it_alone(struct witness *witness, int reset)
{
	return !play_once(&(struct scene){ .witness = witness }, reset).flaw;
}

static void adopt(struct witness *witness, int reset)
{
	static bool has_said_so;

	witness->best_reset = reset;
	if (!has_said_so)
		rule_note_for((struct tag){
			TAG_UNSURE, "reset",
			str("the driver relies on a counter's reset, which was assumed at %s",
			    reset_text(&witness->resets[reset])) });
	has_said_so = true;
}

/* Only too high a count is evidence that the driver relies on a reset. */
static bool find_better_reset(const struct scene *scene, struct outcome *outcome)
{
	struct witness *witness = scene->witness;
	bool is_explained = explains_it_alone(witness, witness->best_reset);

	if (is_explained && !witness->best_reset && !outcome->is_surplus)
		return false;
	for (int reset = 1; reset < witness->nr_resets; reset++) {
		struct outcome other;

		if (!explains_it_alone(witness, reset))
			continue;
		other = play_once(scene, reset);
		if (!is_explained || !other.flaw)
			adopt(witness, reset);
		is_explained = true;
		if (!other.flaw) {
			*outcome = other;
			return true;
		}
	}
	return false;
}

struct outcome judge(const struct scene *scene)
{
	struct outcome outcome = play_once(scene, scene->witness->best_reset);

	if (!outcome.flaw || find_better_reset(scene, &outcome))
		return outcome;
	/* A timer of the driver may have come between our load and our store. */
	for (int repeat = 0; outcome.flaw && repeat < REPEATS_OF_EXACT_FAILURE; repeat++)
		outcome = play_once(scene, scene->witness->best_reset);
	return outcome;
}

const char *scene_text(const struct scene *scene, int moves)
{
	const char *text = witness_text(scene->witness);

	for_each(move, scene->moves, moves) {
		text = str("%s, %s %s", text, move == scene->moves ? "after" : "then",
			   move->kind->name);
		if (move->kind->is_about_another)
			text = str("%s {%s}", text, terms_text(&scene->others[move->other]));
	}
	return moves ? text : str("%s, from its start", text);
}
