// SPDX-License-Identifier: GPL-2.0
/* The model: a tracer, and its AUX area. What the trace says is the aux suite's matter. */
#include <unistd.h>

#include "promises.h"

bool is_tracer_event(const struct event_state *event)
{
	return event->opening.with[KIND] == KIND_TRACER;
}

/* A tracer runs only while it has room, and stops by itself. Its whole group shares that. */
void share_tracer(struct model *model, int leader)
{
	bool has_tracer = false;

	for_each_live(member, model)
		has_tracer |= member->leader == leader && is_tracer_event(member);
	for_each_live(member, model)
		if (has_tracer && member->leader == leader)
			member->is_with_tracer = member->may_be_in_error = member->is_late = true;
}

void map_area(struct event_state *event, const struct step *step)
{
	if (event->area_pages)
		return;
	event->area_pages = step->with[AMOUNT];
	event->nr_areas++;
	event->overwrites_area = OPTS(step, READ_ONLY);
	event->has_vague_poll = true;
}

/* Nothing but its own state decides whether it traces @task. */
static bool is_plain_tracer(const struct model *model, const struct event_state *event, int task)
{
	const uint64_t *with = event->opening.with;
	uint64_t hindrances =
		BIT(PINNED) | BIT(INHERIT) | BIT(EXCLUDE_USER) | BIT(EXCLUDE_HOST) | BIT(FREQ);

	for_each(other, model->events + 1, model->highest_event)
		if (other != event &&
		    (is_tracer_event(other) || other->opening.with[GROUP] == with[EVENT]))
			return false;
	return follows_task(event) && (int)with[TASK] == task && with[CPU] != SECOND_CPU &&
	       !with[GROUP] && !(with[ATTR_BITS] & hindrances) && !with[AUX_ACTION] &&
	       event->period <= TRACER_PERIOD && !event->has_new_period && !event->has_had_limit;
}

/* On task 0's CPU, @task is switched out after its spin, and then the driver must report. */
void trace_spin(struct model *model, int task)
{
	for_each_live(event, model)
		if (event->area_pages && event->nr_areas == 1 && event->in[task].exists &&
		    event->in[task].is_on == YES && model->tasks[task].cpu == FIRST_CPU &&
		    model->facts->traces && is_plain_tracer(model, event, task))
			event->due[SEEN_TRACED].least = 1;
}

void trace_meanwhile(struct model *model)
{
	for_each_live(event, model)
		for_each(instance, event->in, is_tracer_event(event) ? TASK_SLOTS : 0)
			if (instance->exists && event->ring &&
			    model->events[event->ring].area_pages &&
			    (instance->is_on || event->is_vague))
				model->events[event->ring].due[SEEN_TRACED].most = ENDLESS;
}

/* Each multiple of the watermark wakes the reader, and each poll() takes that away. */
bool owes_wakeup(const struct event_state *event, uint64_t traced)
{
	uint64_t mark =
		event->opening.with[AUX_WATERMARK] ?: event->area_pages * sysconf(_SC_PAGESIZE) / 2;

	return event->area_pages && event->nr_areas == 1 && !event->is_shared &&
	       !FLAGGED(event, PINNED) && !event->was_unplugged &&
	       traced / mark > event->traced_at_poll / mark;
}
