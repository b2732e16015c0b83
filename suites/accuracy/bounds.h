/* SPDX-License-Identifier: GPL-2.0 */
/* What each event must count under each workload, and the errata that excuse one. */
#ifndef PMUCHECK_ACCURACY_BOUNDS_H
#define PMUCHECK_ACCURACY_BOUNDS_H

#include "work.h"

/* Each has a rule. */
enum subject {
	OF_INSTRUCTIONS,
	OF_BRANCHES,
	OF_MISPREDICTIONS,
	OF_LOADS,
	OF_STORES,
	OF_CACHES,
	OF_TLB,
	OF_LAST_LEVEL,
	OF_ESTIMATES,
	OF_MEMORY,
	OF_CLOCK,
};

/* In percent. */
struct range {
	unsigned int least, most;
};

#define MAX_NAMES 8

struct bound {
	enum subject subject;
	/* Each is a generic event, one that the PMU lists, or both; or else terms. */
	const char *events[MAX_NAMES];
	bool (*only_on)(const struct pmu *pmu);

	enum work work;
	enum quantity of; /* what the ranges are a share of */
	const char *of_event; /* or else this event's count under the same work */
	struct range likely; /* outside this, the event warns */
	struct range possible; /* outside this, it is grossly wrong */
	bool (*architectural_on)(const struct pmu *pmu); /* where that fails */
	/* Where published tests on hardware bear the likely range out, so that it fails too. */
	bool (*confirmed_on)(const struct pmu *pmu);

	const char *erratum; /* with this, the row only spares its events from later rows */
};

extern const struct bound bounds[];
extern const size_t nr_bounds;

#endif
