// SPDX-License-Identifier: GPL-2.0
#include "lineup.h"

#include <stdlib.h>
#include <string.h>

#include "probes/affinity.h"
#include "probes/control.h"
#include "probes/owner.h"

/* Of the listed events. */
#define MOST_EVENTS 96

struct lineup lineup;
static int filler_fds[MAX_EVENTS_AT_ONCE], nr_filler_fds;

void move_lineup(int cpu)
{
	if (cpu < 0)
		rule_skip("no online CPU has the PMU; see the rules of hotplug");
	lineup.cpu = cpu;
	pin_to_cpu(cpu);
}

void follow_owner(void)
{
	move_lineup(home_of(lineup.fillers));
}

struct probe on_owner(struct probe probe)
{
	probe.cpu = lineup.cpu;
	return probe;
}

static struct started start(const struct probe *probe, bool is_pinned)
{
	struct probe placed = on_owner(*probe);
	uint32_t mark = watch_mark();
	struct started started;
	bool runs;

	placed.attr.pinned = is_pinned;
	started = (struct started){ .fd = probe_open(&placed) };
	if (started.fd < 0)
		return started;
	counter_enable(started.fd);
	started.start = accesses_since(mark);
	started.read = ACCESSES_OF(runs = is_scheduled(started.fd));
	if (runs)
		return started;
	probe_close(started.fd);
	return (struct started){ .fd = -1 };
}

struct started start_pinned(const struct probe *probe)
{
	return start(probe, true);
}

struct started start_flexible(const struct probe *probe)
{
	return start(probe, false);
}

void start_fillers(int place)
{
	for_each(filler, lineup.fillers, place)
		filler_fds[nr_filler_fds++] = start_pinned(filler).fd;
}

void close_fillers(void)
{
	while (nr_filler_fds)
		probe_close(filler_fds[--nr_filler_fds]);
}

static struct family *family_with(uint64_t shape)
{
	for_each(family, lineup.families, lineup.nr_families)
		if (family->shape == shape)
			return family;
	if (lineup.nr_families == COUNT_OF(lineup.families))
		return NULL;
	lineup.families[lineup.nr_families] =
		(struct family){ { rule_alloc(MOST_EVENTS * sizeof(struct probe)), 0 },
				 .shape = shape };
	return &lineup.families[lineup.nr_families++];
}

static void join_family(const struct probe *event)
{
	struct started started = start_pinned(event);
	struct family *family = started.read.count ? family_with(shape_of(started.read)) : NULL;

	probe_close(started.fd);
	if (family)
		family->events.items[family->events.count++] = *event;
}

static int by_falling_size(const void *one, const void *other)
{
	const struct family *first = one, *second = other;

	return (int)second->events.count - (int)first->events.count ?:
		       memcmp(&first->events.items->attr, &second->events.items->attr,
			      sizeof(first->events.items->attr));
}

static bool take_next_place(const struct probe *event)
{
	static uint64_t shapes[MAX_EVENTS_AT_ONCE];
	struct started started = start_pinned(event);
	uint64_t shape = shape_of(started.read);
	bool is_new = started.fd >= 0 && lineup.nr_places < MAX_EVENTS_AT_ONCE;

	for_each(taken, shapes, lineup.nr_places)
		is_new &= *taken != shape;
	if (!is_new) {
		probe_close(started.fd);
		return false;
	}
	shapes[lineup.nr_places] = shape;
	lineup.fillers[lineup.nr_places++] = *event;
	filler_fds[nr_filler_fds++] = started.fd;
	return true;
}

void line_up(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_RUNS);
	struct probes events;
	size_t tried;

	control.attr.pinned = 0;
	events = unlike_events(&control);
	tried = events.count < MOST_EVENTS ? events.count : MOST_EVENTS;
	lineup.pmu = pmu;
	watch_begin(pmu);
	move_lineup(home_of(&control));
	for (size_t i = 0; i < tried; i++)
		join_family(&events.items[i * events.count / tried]);
	if (!lineup.nr_families)
		skip_unsure("no read of an event loads a register");
	qsort(lineup.families, lineup.nr_families, sizeof(*lineup.families), by_falling_size);
	for_each(family, lineup.families, lineup.nr_families) {
		const struct probes *own = &family->events;

		while (take_next_place(&own->items[family->nr_places % own->count]))
			family->nr_places++;
	}
	close_fillers();
}

const struct probe *unlike(const struct probe *event)
{
	const struct probes *largest = &lineup.families->events;

	return &largest->items[is_same_event(event, largest->items) ? largest->count - 1 : 0];
}
