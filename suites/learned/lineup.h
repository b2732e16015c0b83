/* SPDX-License-Identifier: GPL-2.0 */
/* Which events reach which counters. Two that are read alike are taken to be on one counter. */
#ifndef PMUCHECK_LEARNED_LINEUP_H
#define PMUCHECK_LEARNED_LINEUP_H

#include "probes/variety.h"
#include "watch.h"

/* The events that, when alone, get the same counter. */
struct family {
	struct probes events;
	uint64_t shape; /* of their reads */
	int nr_places;
};

struct lineup {
	const struct pmu *pmu;
	int cpu; /* that has the events; we stay there, so no timer of the driver runs while we do
		  */
	struct family families[MAX_EVENTS_AT_ONCE]; /* the largest first */
	int nr_families;
	/* Started in this order, each gets a counter of its own. Its index is that one's place. */
	struct probe fillers[MAX_EVENTS_AT_ONCE];
	int nr_places;
};

extern struct lineup lineup;

/* An event as the driver has taken it on. */
struct started {
	int fd; /* -1 if it is refused, or gets no counter */
	struct accesses start, read;
};

/* Fills in the lineup. Skips the rule if no event's read loads a register. */
void line_up(const struct pmu *pmu);
void move_lineup(int cpu);
/* For after a CPU has left. */
void follow_owner(void);
struct probe on_owner(struct probe probe);
struct started start_pinned(const struct probe *probe);
/* The perf core then leaves the fillers alone, so the accesses are this event's own. */
struct started start_flexible(const struct probe *probe);
/* Takes the places below @place. */
void start_fillers(int place);
void close_fillers(void);
/* One of the largest family that is not the same as @event, if there is one. */
const struct probe *unlike(const struct probe *event);

#endif
