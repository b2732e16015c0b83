// SPDX-License-Identifier: GPL-2.0
/* A check's threads may race here. That can garble the steps, but never leaves the array. */
#include "trace.h"

static struct trace *current;

void trace_into(struct trace *trace)
{
	current = trace;
}

static bool is_recording(void)
{
	return current && !current->is_frozen;
}

static bool is_closed_later(const struct traced_call *step, const struct traced_call *end)
{
	for (const struct traced_call *later = step + 1; later < end; later++)
		if (later->kind == STEP_CLOSE && later->numbers[0] == step->numbers[0])
			return true;
	return false;
}

static bool is_still_needed(const struct traced_call *step, const struct traced_call *end)
{
	switch (step->kind) {
	case STEP_OPEN:
	case STEP_ENABLE:
	case STEP_DISABLE:
		return step->numbers[0] >= 0 && !is_closed_later(step, end);
	case STEP_OFFLINE:
	case STEP_ONLINE:
	case STEP_OWNER:
	case STEP_MAP:
		return true;
	default:
		return false;
	}
}

void trace_restart(void)
{
	size_t count, kept = 0, pin = MAX_STEPS;

	if (!is_recording())
		return;
	count = current->count;
	for (size_t i = 0; i < count; i++)
		pin = current->steps[i].kind == STEP_PIN ? i : pin;
	for (size_t i = 0; i < count; i++)
		if (i == pin || is_still_needed(&current->steps[i], current->steps + count))
			current->steps[kept++] = current->steps[i];
	current->count = kept < MAX_STEPS / 2 ? kept : 0;
	current->has_gap = kept >= MAX_STEPS / 2;
	current->ends_with_poll = false;
}

/* Only the last of a run of reads of one event says anything. */
static bool replaces_last(size_t count, enum step_kind kind, int64_t first)
{
	const struct traced_call *last = &current->steps[count - 1];

	return current->ends_with_poll ||
	       (kind == last->kind &&
		(kind == STEP_PIN || (kind == STEP_READ && first == last->numbers[0] && count > 1 &&
				      last[-1].kind == kind && last[-1].numbers[0] == first)));
}

struct traced_call *trace_add(enum step_kind kind, int64_t first, int64_t second, int64_t third)
{
	static struct traced_call ignored;
	struct traced_call *step;
	size_t count;

	if (!is_recording())
		return &ignored;
	if (current->count == MAX_STEPS) {
		trace_restart();
		current->has_gap = true;
	}
	count = current->count % MAX_STEPS;
	count -= count && replaces_last(count, kind, first);
	step = &current->steps[count];
	step->kind = kind;
	step->numbers[0] = first;
	step->numbers[1] = second;
	step->numbers[2] = third;
	current->count = count + 1;
	current->ends_with_poll = false;
	return step;
}

void trace_poll(enum step_kind kind, int64_t first, int64_t second)
{
	trace_add(kind, first, second, 0);
	if (is_recording())
		current->ends_with_poll = true;
}

void trace_keep_poll(void)
{
	if (is_recording())
		current->ends_with_poll = false;
}

void trace_freeze(bool by_open)
{
	size_t count;

	if (!is_recording())
		return;
	for (count = current->count; count && current->steps[count - 1].kind == STEP_CLOSE;)
		count--;
	if (by_open && count && current->steps[count - 1].kind == STEP_OPEN) {
		struct traced_call last = current->steps[count - 1];

		current->count = count - 1;
		trace_restart();
		*trace_add(STEP_OPEN, 0, 0, 0) = last;
		current->is_decided_by_open = true;
	} else {
		current->count = count;
	}
	current->is_frozen = true;
}
