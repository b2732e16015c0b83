// SPDX-License-Identifier: GPL-2.0
/* The model: what each call that succeeds does to its event. */
#include "promises.h"

void switch_event(const struct model *model, struct event_state *event, enum truth is_reached,
		  enum truth is_on)
{
	for_each(instance, event->in, TASK_SLOTS)
		instance->is_on = is_reached == YES || instance->is_on == is_on ? is_on : MAYBE;
	if (is_on)
		note_start(model, event);
}

static void set_ring(struct model *model, struct event_state *event, int ring)
{
	struct event_state *owner = &model->events[ring];

	/* What it has left in another ring is not told apart from what it now writes. */
	if (event->ring && event->ring != ring) {
		event->spoilt |= RECORD_QUANTITIES | BIT(SEEN_LOST);
		model->events[event->ring].is_shared = true;
	}
	event->ring = ring;
	owner->is_shared |= owner != event;
}

void lose_ring(struct model *model, struct event_state *owner)
{
	if (!owner->is_mapped)
		return;
	owner->is_mapped = false;
	owner->area_pages = 0;
	owner->due[SEEN_TRACED] = EXACTLY(0);
	for_each_live(event, model) {
		if (event->ring != NUMBER_OF(owner, model))
			continue;
		event->ring = 0;
		event->due[SEEN_LOST].most = ENDLESS;
		for (enum quantity each = 0; each < FLAW_READ_SIZE; each++)
			if (RECORD_QUANTITIES & BIT(each))
				event->due[each] = EXACTLY(0);
	}
}

void lose_leader(struct model *model, struct event_state *event, int task)
{
	const struct event_state *leader = &model->events[event->in[task].leader];

	if (leader->in[task].is_on != YES || leader->may_be_in_error || leader->limit.most) {
		/* Nothing promises that it starts at once. */
		await_next_turn(model, event);
		event->spoilt |= has_pattern(model, ORPHAN_TIME) ? TIME_QUANTITIES : 0;
	}
	event->in[task].leader = NUMBER_OF(event, model);
}

void leave_group(struct model *model, struct event_state *event)
{
	int number = NUMBER_OF(event, model), leader = event->leader;

	for_each_live(member, model) {
		if (member->leader != leader)
			continue;
		member->may_differ_in_children |= has_children(member);
		/* It may leave its group throttled until the next tick. */
		if (may_throttle(event))
			await_next_turn(model, member);
		member->is_late |= may_throttle(event) && has_pattern(model, STAYS_STOPPED);
		if (leader == number || member == event)
			member->leader = NUMBER_OF(member, model);
	}
}

/* A mapping keeps its event alive, as a descriptor does. */
void release_event(struct model *model, struct event_state *event)
{
	if (event->has_descriptor || event->is_mapped)
		return;
	leave_group(model, event);
	for_each_live(member, model)
		for (int task = 0; task < TASK_SLOTS; task++)
			if (member != event && member->in[task].exists &&
			    member->in[task].leader == NUMBER_OF(event, model))
				lose_leader(model, member, task);
	event->is_alive = false;
}

static void join_group(struct model *model, struct event_state *event, struct event_state *leader)
{
	bool is_counter = event->opening.with[KIND] == KIND_COUNTER;
	bool moves_group = is_counter && !leader->is_in_hardware_group;

	event->is_vague =
		leader->is_vague || leader->has_vague_group ||
		leader->opening.with[CGROUP] != event->opening.with[CGROUP] ||
		(follows_task(event) && leader->opening.with[TASK] != event->opening.with[TASK]);
	event->was_unplugged = leader->was_unplugged;
	event->is_in_hardware_group |= leader->is_in_hardware_group;
	for_each_live(member, model) {
		if (member->leader != event->leader)
			continue;
		member->is_in_hardware_group = event->is_in_hardware_group;
		member->may_differ_in_children |= has_children(leader);
		member->has_vague_group |= event->is_vague;
		if (moves_group && member != event && has_pattern(model, REGROUPED_STATE))
			switch_event(model, member, MAYBE, FLAGGED(member, DISABLED) ? NO : YES);
	}
}

static void open_event(struct model *model, const struct step *step, int actor)
{
	const uint64_t *with = step->with;
	struct event_state *event = &model->events[with[EVENT]],
			   *group = &model->events[with[GROUP]];
	bool joins = with[GROUP] && !(with[OPEN_FLAGS] & PERF_FLAG_FD_NO_GROUP);

	*event = (struct event_state){
		.opening = *step,
		.is_alive = true,
		.has_descriptor = true,
		.process = model->tasks[actor].process,
		.opener = actor,
		.leader = (int)(joins ? with[GROUP] : with[EVENT]),
		/* A probe may open, and find no memory for its breakpoint. */
		.passes_filter = with[FAILING] && is_tracing_kind(with[KIND]) ? MAYBE : YES,
		.is_held_to_a_tick = model->rate <= LOWEST_HZ,
		.period = with[PERIOD],
		.awaits_exec = HAS(step, ENABLE_ON_EXEC),
		.is_in_hardware_group = with[KIND] == KIND_COUNTER,
	};
	if ((int)with[EVENT] > model->highest_event)
		model->highest_event = (int)with[EVENT];
	event->in[follows_task(event) ? with[TASK] : 0] = (struct instance){
		.exists = true,
		.awaits_exec = event->awaits_exec,
		.is_on = HAS(step, DISABLED) ? NO : YES,
		.leader = event->leader,
		.period = with[PERIOD],
		.until_overflow = EXACTLY(with[PERIOD]),
	};
	if (joins)
		join_group(model, event, group);
	share_tracer(model, event->leader);
	if (!HAS(step, DISABLED))
		note_start(model, event);
	if (with[GROUP] && (with[OPEN_FLAGS] & PERF_FLAG_FD_OUTPUT))
		set_ring(model, event, group->ring);
}

/* Linux keeps what children that have exited counted. */
static void reset(struct event_state *event, enum truth is_reached)
{
	struct range *count = &event->due[SEEN_COUNT];

	*count = RANGE(0, is_reached == YES ? event->retired.most : count->most);
	event->was_reset = true;
	for_each(instance, event->in, TASK_SLOTS)
		instance->count = RANGE(0, is_reached == YES ? 0 : instance->count.most);
}

static void steer(struct model *model, const struct event_state *event, const struct step *step)
{
	for_each_live(member, model) {
		enum truth is_reached = member == event ? YES : NO;

		if (member != event && OPTS(step, WHOLE_GROUP) && member->leader == event->leader)
			is_reached = event->has_vague_group ? MAYBE : YES;
		if (is_reached && step->verb == DO_RESET)
			reset(member, is_reached);
		else if (is_reached)
			switch_event(model, member, is_reached, step->verb == DO_ENABLE ? YES : NO);
	}
}

/* Children keep the old period. Where the new one first falls due is not promised. */
static void set_period(struct event_state *event, uint64_t period)
{
	struct instance *first = &event->in[follows_task(event) ? event->opening.with[TASK] : 0];
	uint64_t longest = first->period > period ? first->period : period;

	event->has_vague_period |= event->may_be_swapped || event->has_left || has_children(event);
	event->has_new_period = first->has_new_period = true;
	first->until_overflow = RANGE(
		1, longest > first->until_overflow.most ? longest : first->until_overflow.most);
	event->period = first->period = period;
}

static void map_ring(struct model *model, struct event_state *event, const struct step *step)
{
	if (event->is_mapped) {
		model->tasks[event->process].has_vague_pinning = true;
		return;
	}
	event->is_mapped = true;
	event->pages = step->with[AMOUNT];
	event->is_read_only = OPTS(step, READ_ONLY);
	event->is_paused = event->was_paused = event->is_shared = event->was_overwritten = false;
	event->owes_report = event->has_written = false;
	event->polled_at = 0;
	event->samples = event->samples_at_poll = event->due[SEEN_ACCOUNTED] = EXACTLY(0);
	set_ring(model, event, NUMBER_OF(event, model));
}

/* One that fails may have been left on or off, and may have reached only some children. */
static void modify(const struct model *model, struct event_state *event, const struct step *step,
		   bool has_failed)
{
	enum kind kind = event->opening.with[KIND];

	if (kind != KIND_WATCHPOINT && kind != KIND_BREAKPOINT)
		return;
	if (has_failed) {
		event->is_vague |= has_children(event);
		switch_event(model, event, YES, MAYBE);
		return;
	}
	for (enum argument each = BP_TYPE; each <= BP_LEN; each++)
		event->opening.with[each] = step->with[each];
	event->opening.with[ATTR_BITS] &= ~BIT(DISABLED);
	event->opening.with[ATTR_BITS] |= HAS(step, DISABLED);
	switch_event(model, event, YES, HAS(step, DISABLED) ? NO : YES);
}

void follow_call(struct model *model, const struct step *step, const struct answer *answer)
{
	struct event_state *event = &model->events[step->with[EVENT]];
	struct event_state *owner = &model->events[event->ring];
	uint64_t amount = step->with[AMOUNT];

	if (step->verb == DO_MODIFY)
		modify(model, event, step, answer->error);
	if (answer->error)
		return;
	switch (step->verb) {
	case DO_OPEN:
		open_event(model, step, answer->actor);
		break;
	case DO_CLOSE:
		event->has_descriptor = false;
		release_event(model, event);
		break;
	case DO_REFRESH:
		event->has_had_limit = true;
		add_range(&event->limit, YES, EXACTLY(amount));
		switch_event(model, event, YES, YES);
		break;
	case DO_ENABLE:
	case DO_DISABLE:
	case DO_RESET:
		steer(model, event, step);
		break;
	case DO_PERIOD:
		set_period(event, step->with[PERIOD]);
		break;
	case DO_OUTPUT:
		set_ring(model, event, model->events[step->with[GROUP]].ring);
		break;
	case DO_FILTER:
		event->has_filter = true;
		event->passes_filter = amount == BY_KERNEL_STRING ? MAYBE : amount ? YES : NO;
		break;
	case DO_BPF:
		event->has_program = true;
		break;
	case DO_PAUSE:
		owner->is_paused = amount;
		owner->was_paused = true;
		break;
	case DO_MAP:
		map_ring(model, event, step);
		break;
	case DO_MAP_AUX:
		model->tasks[event->process].has_vague_pinning = true;
		map_area(event, step);
		break;
	case DO_UNMAP_AUX:
		event->area_pages = 0;
		break;
	case DO_UNMAP:
	case DO_SPLIT:
		lose_ring(model, event);
		release_event(model, event);
		break;
	case DO_ASYNC:
		event->is_async = true;
		break;
	default:
		break;
	}
}
