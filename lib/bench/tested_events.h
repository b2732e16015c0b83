/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses events that, running together, occupy every counter of a PMU. */
#ifndef PMUCHECK_BENCH_TESTED_EVENTS_H
#define PMUCHECK_BENCH_TESTED_EVENTS_H

#include "hardware.h"
#include "probes/capacity.h"

struct tested_events {
	struct probe control;
	struct registers registers;
	struct probe *candidates; /* every event that the bench knows how to ask for */
	size_t nr_candidates;
	/* The chosen ones, each with a counter of its own. */
	struct probe probes[MAX_EVENTS_AT_ONCE];
	uint64_t scales[MAX_EVENTS_AT_ONCE];
	struct hardware_counter counters[MAX_EVENTS_AT_ONCE];
	int size;
};

enum event_choice {
	UNLIKE_EVENTS, /* as far as there are any; one whose counter is not as it should be is left
			  out */
	REPORT_STRAYS, /* the same, and such an event fails the rule */
	COPIES_ONLY,
};

/* @control is an event that opens, on the CPU that owns the PMU. Ends the rule if none is chosen.
 */
struct tested_events *choose_tested_events(const struct probe *control, enum event_choice kind);
/* Opens and starts a pinned event. Returns -1 if it is refused, or finds no counter. */
int try_to_run(const struct probe *probe);
/* "{config=0xd}" */
const char *event_text(const struct probe *probe);

#endif
