/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Passes a child's results on to our own output. A suite does this for its worker, and the runner
 * for each suite. Before a live rule, the suite waits until its name has reached the real output.
 * Whoever writes that output sees every result, and so judges splats and prerequisites, and keeps
 * the limit on the sample rate.
 */
#ifndef PMUCHECK_RELAY_H
#define PMUCHECK_RELAY_H

#include "child.h"
#include "results/result.h"

/* From a check upwards: it has not hung. This never reaches the real output. */
#define PROGRESS_LINE "# progress"
/* From a suite that has given its plan, and waits to run it. */
#define STANDING_BY_LINE "# standing by"

struct relay {
	const char *who; /* "the check", "the suite" */
	const struct strings *plan; /* the names of the results, in order */
	size_t done;
	int timeout_ms; /* for each result */
	int grace_ms; /* for the child to end */
	bool supervised; /* our own parent relays us */
	void (*adjust)(struct result *result); /* optional: last word on each result */
	struct results *results;
};

/*
 * Relays until the plan is done or the child fails, and ends the child. Returns NULL, or why
 * result number relay->done did not come, as a heap string.
 */
char *relay_child(struct relay *relay, struct child *child);
/* Prints the next result, and moves it into relay->results. */
void relay_deliver(struct relay *relay, struct result *result);
/* Gives all the results that remain this verdict and cause. */
void relay_abandon(struct relay *relay, enum verdict verdict, const char *cause);
/* Tells our parent, if it relays us, that nothing has hung. */
void relay_progress(const struct relay *relay);
/* Names a rule that will run beside the one that is announced next. */
void announce_beside(const char *name, bool supervised);
/* Names a live rule, and waits for the go-ahead if there is a parent to give it. */
void announce_rule(const char *name, bool supervised);

#endif
