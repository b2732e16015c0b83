/* SPDX-License-Identifier: GPL-2.0 */
/* Who else holds a PMU's counters, and how many missing ones that can explain. */
#ifndef PMUCHECK_HOLDERS_H
#define PMUCHECK_HOLDERS_H

#include "engine/rule.h"

/* How many of a PMU's counters cannot be had. */
struct missing_counters {
	int count, total;
};

/* For trouble of no known size, which any other user may cause, but the watchdog cannot. */
#define ANY_INTERFERENCE ((struct missing_counters){ INT16_MAX, 0 })
#define ONE_COUNTER ((struct missing_counters){ 1, 0 })

struct holders {
	/* In doubt: a process with fewer events than that, or ones that we may not look at. */
	enum { NOBODY_HOLDS, MAY_HOLD, HOLDS } certainty;
	const char *who;
};

/* Under --exclusive, nobody may. */
struct holders find_holders(const struct pmu *pmu, struct missing_counters missing);
/* For a rule that merely needs counters: skips it unless nobody else can hold them. */
void skip_if_held(const struct pmu *pmu, struct missing_counters missing);
/* For a rule about them: a failure, or in doubt a warning. Records nothing if they are held. */
struct leniency if_held(struct holders holders);

#endif
