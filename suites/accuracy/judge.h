/* SPDX-License-Identifier: GPL-2.0 */
/* Holds a count against its row in the table of bounds. */
#ifndef PMUCHECK_ACCURACY_JUDGE_H
#define PMUCHECK_ACCURACY_JUDGE_H

#include "bounds.h"

/* From good to bad. */
enum fit { WITHIN_BOUNDS, UNLIKELY, WRONG };

struct comparison {
	const struct bound *bound;
	const struct pmu *pmu;
	uint64_t count, whole; /* the second is what the bound's ranges are a share of */
	uint64_t slack; /* is added to the top of each range */
	bool has_no_top; /* the work may do more than it says */
};

enum fit judge(const struct comparison *comparison);
/* Stores the count as the measurement @name, and warns or fails as judge() says. */
void report(const struct comparison *comparison, const char *name, const char *offender,
	    const char *unit);
/* The one row of a subject that names no events. */
const struct bound *bound_of(enum subject subject);

#endif
