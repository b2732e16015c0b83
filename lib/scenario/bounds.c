// SPDX-License-Identifier: GPL-2.0
/* The model: the bounds of each observation, and what it then knows. */
#include <poll.h>
#include <unistd.h>

#include "promises.h"

#define READABLE (POLLIN | POLLRDNORM)
#define ROOM_FOR_A_RECORD 2048

static struct range take(struct event_state *event, enum quantity quantity)
{
	struct range due = event->due[quantity];

	event->due[quantity] = EXACTLY(0);
	return due;
}

static struct range zero_if(bool is_known, uint64_t slack)
{
	return RANGE(0, is_known ? slack : ENDLESS);
}

static struct range members_of(const struct model *model, const struct event_state *event)
{
	uint64_t count = 0;

	for_each_live(member, model)
		count += member->leader == event->leader;
	return event->has_vague_group ? RANGE(1, ENDLESS) : EXACTLY(count);
}

static struct range count_of(struct event_state *event, bool by_group, uint64_t seen)
{
	struct range due = event->due[SEEN_COUNT];

	/* A group read passes over the children in which the leader has been removed. */
	if (by_group && event->may_differ_in_children) {
		event->was_reset = true;
		return RANGE(0, event->has_vague_group ? ENDLESS : due.most);
	}
	/* A clock moves a little when its group tries for the hardware in vain. */
	event->has_risen |= seen > event->last_count && event->opening.with[KIND] != KIND_WAKINGS &&
			    !(is_clock_kind(event->opening.with[KIND]) &&
			      (event->is_in_hardware_group || event->is_with_tracer));
	event->last_count = seen;
	event->due[SEEN_COUNT] = EXACTLY(seen);
	return due;
}

/* Any record that is not yet read may have found the ring full. */
static struct range lost_by(const struct model *model, const struct event_state *event,
			    bool by_group)
{
	struct range lost = event->due[SEEN_LOST];

	add_range(&lost, MAYBE, event->due[SEEN_SAMPLES]);
	if (event->has_overflowed && (has_side_band(event) || event->may_log_throttling))
		lost.most = ENDLESS;
	if (by_group && has_pattern(model, GROUP_LOST) &&
	    (has_children(event) || event->may_be_swapped))
		lost.least = 0;
	return lost;
}

/* What has counted must have run. */
static struct range running_of(struct model *model, struct event_state *event)
{
	struct range due = take(event, SEEN_RUNNING);

	if (event->has_risen && due.least <= 1 && !model->facts->clock_grain_ns && due.most) {
		due.least = 1;
		model->is_beyond_delay = true;
	}
	event->has_risen = false;
	return due;
}

/* A task that overflows on its way to sleep takes the signal only when it wakes. */
static struct range traps_of(struct event_state *event, uint64_t seen)
{
	struct range due = take(event, SEEN_TRAPS);
	uint64_t unseen = excess(due.most, seen);

	event->due[SEEN_TRAPS].most = unseen < TASK_SLOTS ? unseen : TASK_SLOTS;
	return due;
}

static enum truth has_woken(const struct event_state *owner, const struct answer *answer)
{
	const uint64_t *with = owner->opening.with;
	uint64_t size = owner->pages * sysconf(_SC_PAGESIZE), each = with[WAKEUP], mark = size / 2;
	bool has_room = !owner->was_paused &&
			answer->written[1] + ROOM_FOR_A_RECORD + with[STACK_BYTES] <= size;

	if (FLAGGED(owner, WATERMARK)) {
		mark = each ? (each < size ? each : size) : mark;
		each = 0;
	}
	if (!answer->written[1] && !owner->has_vague_poll)
		return NO;
	if (owner->is_shared || owner->has_vague_poll)
		return MAYBE;
	if (each && has_room && owner->samples.least / each > owner->samples_at_poll.most / each)
		return YES;
	if (!each && owner->polled_at <= mark && answer->written[0] > mark)
		return YES;
	if (answer->written[1] <= mark &&
	    (!each || owner->samples.most / each == owner->samples_at_poll.least / each) &&
	    (!each || owner->samples.most != ENDLESS))
		return NO;
	return MAYBE;
}

/* An event with no ring has always reported a hang-up, though none is promised. */
static struct range poll_of(struct model *model, const struct event_state *event,
			    const struct answer *answer)
{
	struct event_state *owner = &model->events[event->ring];
	bool is_in_a_task = !follows_task(event) || event->in[event->opening.with[TASK]].exists ||
			    has_children(event);
	bool has_trace = owes_wakeup(event, answer->traced[0]);
	enum truth has_news;

	owner->traced_at_poll = answer->traced[1];
	if (!is_in_a_task)
		return EXACTLY(POLLHUP);
	if (!event->ring)
		return RANGE(0, POLLHUP | POLLERR);
	has_news = has_woken(owner, answer);
	owner->polled_at = answer->written[1];
	owner->samples_at_poll = owner->samples;
	if (event->may_be_in_error || event->was_unplugged) {
		owner->has_vague_poll = true;
		return RANGE(has_trace ? READABLE : 0, READABLE | POLLHUP | POLLERR);
	}
	return RANGE(has_news == YES ? READABLE : 0, has_news ? READABLE : 0);
}

/* Every record is either read, or reported lost with the next one that finds room. */
static struct range accounted_by(const struct model *model, struct event_state *owner,
				 const struct answer *answer)
{
	struct range due = owner->due[SEEN_ACCOUNTED];

	owner->was_overwritten |= answer->may_have_lost && owner->is_read_only;
	owner->owes_report = answer->may_have_lost || (owner->owes_report && !owner->has_written);
	owner->has_written = false;
	for_each(writer, model->events + 1, model->highest_event)
		if ((writer == owner || owner->is_shared) &&
		    (has_side_band(writer) || writer->may_log_throttling))
			due.most = ENDLESS;
	return RANGE(owner->owes_report || owner->was_overwritten ? 0 : due.least, due.most);
}

static struct range records_of(struct event_state *event, const struct answer *answer,
			       const struct observation *seen, bool is_overwritten)
{
	struct range due = take(event, seen->quantity);

	if (!answer->may_have_lost)
		return due;
	if (seen->quantity == SEEN_SAMPLES && !is_overwritten && seen->value <= due.most)
		add_range(&event->due[SEEN_LOST], YES,
			  RANGE(excess(due.least, seen->value),
				due.most == ENDLESS ? ENDLESS : due.most - seen->value));
	return RANGE(0, due.most);
}

/* By the counter's whole range, but for what it has gained between the two looks at it. */
static bool is_short_by_sign(const struct model *model, uint64_t shortfall)
{
	for (int width = 32; width <= 48 && has_pattern(model, UNSIGNED_OFFSET); width += 8)
		if (BIT(width) - shortfall <= BIT(30) || shortfall - BIT(width) <= BIT(30))
			return true;
	return false;
}

/* Whether the ring holds all that came since it was last read. */
static bool is_complete(const struct model *model, const struct event_state *event,
			const struct answer *answer)
{
	return !answer->may_have_lost && !model->events[event->ring].was_paused;
}

/* A member's throttling is recorded for its leader, and precise samples come in batches. */
static bool throttles_each_sample(const struct event_state *event)
{
	const uint64_t *with = event->opening.with;

	return event->is_held_to_a_tick && !with[GROUP] && !with[PRECISE_IP] &&
	       (is_clock_kind(with[KIND]) || with[KIND] == KIND_COUNTER);
}

/* An event that stops with a sample is not told of its chain. */
static bool gets_deferred_chains(const struct model *model, const struct event_state *event)
{
	return FLAGGED(event, DEFER_OUTPUT) && !event->has_had_limit && !event->is_vague &&
	       (follows_task(event) || !has_pattern(model, NO_CPU_CHAINS));
}

static struct range bounds_of(struct model *model, const struct step *step,
			      const struct answer *answer, const struct observation *seen)
{
	struct event_state *event = &model->events[seen->event];
	const struct event_state *called = &model->events[step->with[EVENT]];
	bool by_group = called->opening.with[READ_FORMAT] & PERF_FORMAT_GROUP;
	bool is_clock = is_clock_kind(event->opening.with[KIND]) && !event->was_reset;
	bool is_alone = !FLAGGED(event, INHERIT), has_waited = event->may_have_waited;

	switch (seen->quantity) {
	case SEEN_POLL:
		return poll_of(model, event, answer);
	case SEEN_CLOEXEC:
		return EXACTLY(!!(event->opening.with[OPEN_FLAGS] & PERF_FLAG_FD_CLOEXEC));
	case SEEN_MEMBERS:
		return members_of(model, event);
	case SEEN_COUNT:
		return count_of(event, by_group, seen->value);
	case SEEN_LOST:
		return lost_by(model, event, by_group);
	case SEEN_ENABLED:
		return take(event, SEEN_ENABLED);
	case SEEN_TRAPS:
		return traps_of(event, seen->value);
	case SEEN_RUNNING:
		return running_of(model, event);
	case SEEN_WAITING:
		event->may_have_waited = false;
		return zero_if(!has_waited, model->slack_ns);
	case SEEN_CLOCK_AHEAD:
		return zero_if(
			is_clock && !event->is_with_tracer &&
				!(may_throttle(event) && has_pattern(model, THROTTLED_CLOCK)),
			model->slack_ns);
	case SEEN_CLOCK_BEHIND:
		event->was_reset = false;
		return zero_if(is_clock && !event->may_log_throttling, model->slack_ns);
	case SEEN_OVERRUN:
	case SEEN_BEYOND_CLOCK:
	case SEEN_PAGE_TIME_AHEAD:
		return RANGE(0, model->slack_ns);
	case SEEN_PAGE_AHEAD:
		return zero_if(is_alone && !is_short_by_sign(model, -seen->value), 0);
	case SEEN_PAGE_BEHIND:
		/* A reader adds the counter to the page, so a stopped counter's is all there. */
		return zero_if(
			is_alone && event->opening.with[KIND] == KIND_COUNTER &&
				model->facts->updates_page && !event->is_vague &&
				!event->in[follows_task(event) ? event->opening.with[TASK] : 0]
					 .is_on,
			0);
	case FLAW_USER_READ:
		return zero_if(!is_short_by_sign(model, seen->value), 0);
	case SEEN_SIGNALS:
		return RANGE(take(event, SEEN_SIGNALS).least,
			     event->has_overflowed || event->may_be_in_error ? ENDLESS : 0);
	/* A ring may be read between a sample and the record that goes with it. */
	case SEEN_UNTHROTTLED:
		return zero_if(throttles_each_sample(event) && is_complete(model, event, answer),
			       1);
	case SEEN_UNFINISHED:
		return zero_if(
			gets_deferred_chains(model, event) && is_complete(model, event, answer), 2);
	case SEEN_TRACED:
		return event->due[SEEN_TRACED];
	case SEEN_ACCOUNTED:
		return accounted_by(model, event, answer);
	case SEEN_TASKS:
	case SEEN_CPUS:
		if (event->has_vague_tasks && seen->quantity == SEEN_TASKS)
			event->due[SEEN_TASKS] = ANY_NUMBER;
		/* A record of throttling comes from wherever the event is started again. */
		if (event->may_log_throttling && seen->quantity == SEEN_CPUS)
			event->due[SEEN_CPUS] = ANY_NUMBER;
		return records_of(event, answer, seen, true);
	default:
		if (IS_FLAW(seen->quantity))
			return EXACTLY(0);
		return records_of(event, answer, seen, called->is_read_only);
	}
}

struct range model_judge(struct model *model, const struct step *step, const struct answer *answer,
			 const struct observation *seen)
{
	struct range bounds;

	/* The clock is read before an event's times, and after. */
	model->is_beyond_delay = seen->quantity == SEEN_BEYOND_CLOCK;
	bounds = bounds_of(model, step, answer, seen);
	/* Records that cannot be told apart are not counted, though they are gone. */
	for_each_live(writer, model)
		if (answer->is_opaque && writer->ring == (int)step->with[EVENT])
			writer->spoilt |= RECORD_QUANTITIES | BIT(SEEN_LOST);
	return model->events[seen->event].spoilt & BIT(seen->quantity) ? ANY_NUMBER : bounds;
}
