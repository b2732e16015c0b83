// SPDX-License-Identifier: GPL-2.0
#include "trial.h"

#include <string.h>

#include "engine/report.h"
#include "probes/limits.h"

static void judge(struct trial *trial, size_t step, const struct observation *seen,
		  struct range bounds)
{
	trial->checks += bounds.least || bounds.most != ENDLESS;
	trial->exact_checks +=
		!IS_SET(seen->quantity) && bounds.least && bounds.least == bounds.most;
	if (trial->has_failed || meets(seen, bounds.least, bounds.most))
		return;
	trial->has_failed = true;
	trial->step = step;
	trial->seen = *seen;
	trial->bounds = bounds;
	trial->earlier_count = stage->play.events[seen->event].earlier_count;
	trial->error = stage->answer.error;
}

static void try_step(struct trial *trial, struct model *model, const struct step *step,
		     size_t place)
{
	const struct answer *answer;
	struct observation seen;

	if (step->verb == DO_EXPECT) {
		if (find_expected(step, &seen))
			judge(trial, place, &seen, RANGE(step->with[LEAST], step->with[MOST]));
		return;
	}
	trial->was_skipped[place] = would_harm(model, step);
	answer = play_step(trial->was_skipped[place] ? &(struct step){ .verb = DO_EXPECT } : step);
	trial->was_skipped[place] = answer->was_skipped;
	trial->took_effect[place] = !answer->was_skipped && !answer->error;
	for_each(each, answer->observations, answer->nr_observations) {
		if (each->quantity == SEEN_ERRNO)
			judge(trial, place, each,
			      RANGE(0, allowed_errnos(model, step, answer->actor)));
		else if (each->quantity >= FLAW_STRAY_SIGNAL)
			judge(trial, place, each, EXACTLY(0));
	}
	if (trial->has_failed)
		return;
	model_step(model, step, answer);
	for_each(each, answer->observations, answer->nr_observations) {
		if (each->quantity == SEEN_ERRNO || each->quantity >= FLAW_STRAY_SIGNAL ||
		    trial->has_failed)
			continue;
		judge(trial, place, each, model_judge(model, step, answer, each));
		trial->is_beyond_delay = trial->has_failed && model->is_beyond_delay;
	}
	model_settle(model, step, answer);
}

struct scenario *scenario_of(const char *text)
{
	static struct scenario scenario;
	const char *complaint;

	scenario.nr_steps = 0;
	complaint = parse_steps(text, &scenario);
	if (complaint)
		die("a scenario of pmucheck's own is malformed: %s", complaint);
	return &scenario;
}

bool has_kind(const struct scenario *scenario, enum kind kind)
{
	for_each(step, scenario->steps, scenario->nr_steps)
		if (step->verb == DO_OPEN && step->with[KIND] == kind)
			return true;
	return false;
}

void fit_to_pmu(struct scenario *scenario, const struct facts *facts)
{
	for_each(step, scenario->steps, scenario->nr_steps)
		if (step->verb == DO_OPEN && step->with[KIND] == KIND_COUNTER)
			step->with[ATTR_BITS] |= facts->counter_flags;
}

/* If every open is refused, the other steps have nothing to act on. */
static bool is_in_vain(const struct model *model, const struct scenario *scenario, size_t place)
{
	if (!stage->is_hurried || model->highest_event)
		return false;
	for_each(step, scenario->steps + place, scenario->nr_steps - place)
		if (step->verb == DO_OPEN)
			return false;
	return true;
}

struct trial try_scenario(const struct scenario *scenario, const struct facts *facts)
{
	static struct model *model;
	struct trial trial = { 0 };
	size_t place = 0;
	enum quantity aftermath;
	bool has_begun;

	model = model ?: unforked_memory(sizeof(*model));
	model_begin(model, facts, scenario);
	has_begun = play_begin();
	for (; has_begun && place < scenario->nr_steps && !trial.has_failed; place++)
		if (is_in_vain(model, scenario, place))
			trial.was_skipped[place] = true;
		else
			try_step(&trial, model, &scenario->steps[place], place);
	aftermath = play_end();
	if (!has_begun && !aftermath)
		rule_skip("no task can be started, and seen in /proc; see ulimit -u, and mount "
			  "/proc");
	if (!aftermath || has_damaged_kernel(&trial))
		return trial;
	trial.has_failed = false;
	judge(&trial, place - !!place, &(struct observation){ aftermath, 0, 1 }, EXACTLY(0));
	return trial;
}

bool has_damaged_kernel(const struct trial *trial)
{
	return trial->has_failed && trial->seen.quantity >= FLAW_SPLAT;
}

static bool rests_on_time(const struct scenario *scenario, const struct trial *trial)
{
	enum quantity quantity = trial->seen.quantity;

	for_each(step, scenario->steps, scenario->nr_steps)
		if (step->verb == DO_OPEN && (int)step->with[EVENT] == trial->seen.event &&
		    is_timed_kind(step->with[KIND]) && !IS_FLAW(quantity) &&
		    trial->seen.value < trial->bounds.least)
			return true;
	return TIME_QUANTITIES & BIT(quantity);
}

bool forget_warnings(void)
{
	return put_text("/sys/kernel/debug/clear_warn_once", "1");
}

static bool fails_again(const struct scenario *scenario, const struct facts *facts,
			struct trial *trial)
{
	struct trial again;

	if (trial->seen.quantity == FLAW_SPLAT && !forget_warnings())
		return false;
	again = try_scenario(scenario, facts);
	if (!again.has_failed ||
	    (again.seen.quantity != trial->seen.quantity && again.seen.quantity <= FLAW_SPLAT))
		return false;
	*trial = again;
	return true;
}

bool confirm_failure(struct scenario *scenario, const struct facts *facts, struct trial *trial)
{
	bool is_timed = !trial->is_beyond_delay && rests_on_time(scenario, trial);
	int repeats = 0, wanted = is_timed ? REPEATS_OF_TIMED_FAILURE : REPEATS_OF_EXACT_FAILURE;

	for_each(step, scenario->steps, is_timed ? scenario->nr_steps : 0)
		if ((step->verb == DO_SPIN || step->verb == DO_NAP) &&
		    step->with[AMOUNT] * SCENARIO_STRETCH <= LONGEST_STEP)
			step->with[AMOUNT] *= SCENARIO_STRETCH;
	for (int try = 0; try < (is_timed ? wanted : ATTEMPTS_AT_EXACT_FAILURE) && repeats < wanted;
	     try++) {
		if (has_damaged_kernel(trial))
			return true;
		repeats += fails_again(scenario, facts, trial);
		if (is_timed && repeats <= try)
			break;
	}
	return repeats == wanted;
}

struct shrinking {
	struct scenario *scenario, smaller;
	const struct facts *facts;
	struct trial *trial;
	uint64_t deadline;
};

/* It must fail twice, or a rare accident would take the place of the failure. */
static bool try_change(struct shrinking *shrinking)
{
	struct trial trial = *shrinking->trial;

	if (trial.seen.quantity > FLAW_SPLAT || monotonic_ns() > shrinking->deadline ||
	    !fails_again(&shrinking->smaller, shrinking->facts, &trial) ||
	    (!has_damaged_kernel(&trial) &&
	     !fails_again(&shrinking->smaller, shrinking->facts, &trial)))
		return false;
	*shrinking->scenario = shrinking->smaller;
	*shrinking->trial = trial;
	return true;
}

static void remove_steps(struct scenario *scenario, size_t first, size_t count)
{
	memmove(&scenario->steps[first], &scenario->steps[first + count],
		(scenario->nr_steps - first - count) * sizeof(*scenario->steps));
	scenario->nr_steps -= count;
}

static bool drop_steps(struct shrinking *shrinking)
{
	size_t before = shrinking->scenario->nr_steps;

	for (size_t count = before / 4 + 1; count; count /= 2) {
		for (size_t end = shrinking->scenario->nr_steps; end >= count; end -= count) {
			shrinking->smaller = *shrinking->scenario;
			remove_steps(&shrinking->smaller, end - count, count);
			try_change(shrinking);
		}
	}
	return shrinking->scenario->nr_steps < before;
}

static bool try_value(struct shrinking *shrinking, size_t place, enum argument argument,
		      uint64_t value)
{
	if (shrinking->scenario->steps[place].with[argument] == value)
		return false;
	shrinking->smaller = *shrinking->scenario;
	shrinking->smaller.steps[place].with[argument] = value;
	return try_change(shrinking);
}

static bool drop_arguments(struct shrinking *shrinking, size_t place)
{
	const struct step *step = &shrinking->scenario->steps[place];
	bool has_shrunk =
		step->verb == DO_WORK ?
			try_value(shrinking, place, AMOUNT, 1) :
			step->verb == DO_OPEN && try_value(shrinking, place, KIND, KIND_FAULTS);

	for (enum argument each = CPU; each < LEAST; each++) {
		if (try_value(shrinking, place, each, 0))
			has_shrunk = true;
		for (int bit = 0; bit < 64 && names_of(each)->is_set; bit++)
			if (step->with[each] != BIT(bit))
				has_shrunk |= try_value(shrinking, place, each,
							step->with[each] & ~BIT(bit));
	}
	return has_shrunk;
}

static void drop_unplayed(struct scenario *scenario, struct trial *trial)
{
	scenario->nr_steps = trial->step + 1;
	for (size_t place = trial->step; place--;) {
		if (trial->was_skipped[place]) {
			remove_steps(scenario, place, 1);
			trial->step--;
		}
	}
	memset(trial->was_skipped, 0, sizeof(trial->was_skipped));
}

void shrink_failure(struct scenario *scenario, const struct facts *facts, struct trial *trial)
{
	static struct shrinking shrinking;
	bool has_shrunk = true;

	shrinking.scenario = scenario;
	shrinking.facts = facts;
	shrinking.trial = trial;
	shrinking.deadline = monotonic_ns() + SHRINKING_NS;
	drop_unplayed(scenario, trial);
	while (has_shrunk) {
		has_shrunk = drop_steps(&shrinking);
		for (size_t place = 0; place < scenario->nr_steps; place++)
			has_shrunk |= drop_arguments(&shrinking, place);
	}
}

/* A count that an earlier read has fixed will be another in the next run, but not its change. */
static struct step expectation_of(const struct trial *trial)
{
	enum quantity quantity = trial->seen.quantity;
	struct range bounds = trial->bounds;
	uint64_t earlier = trial->earlier_count;

	if (quantity == SEEN_COUNT && earlier && bounds.least >= earlier) {
		bool has_fallen = trial->seen.value < earlier;

		quantity = has_fallen ? SEEN_FALL : SEEN_GAIN;
		bounds.least -= earlier;
		bounds.most -= bounds.most == ENDLESS ? 0 : earlier;
		bounds = has_fallen ? EXACTLY(0) : bounds;
	}
	return (struct step){ DO_EXPECT,
			      { [QUANTITY] = quantity,
				[EVENT] = trial->seen.event,
				[LEAST] = bounds.least,
				[MOST] = bounds.most } };
}

void state_failure(struct scenario *scenario, const struct trial *trial)
{
	struct trial copy = *trial;

	drop_unplayed(scenario, &copy);
	if (scenario->steps[copy.step].verb == DO_EXPECT ||
	    scenario->nr_steps == MAX_SCENARIO_STEPS)
		return;
	scenario->steps[scenario->nr_steps++] = expectation_of(trial);
}
