/* SPDX-License-Identifier: GPL-2.0 */
/* Which results a run will give: each suite is shown the machine, and answers. */
#ifndef PMUCHECK_PLAN_H
#define PMUCHECK_PLAN_H

#include "model/machine.h"
#include "suites.h"

struct plan {
	struct strings arguments; /* what each suite is started with */
	size_t total;
	/* Set by the caller: */
	bool may_be_empty; /* a filter need not match */
	struct strings own; /* results that the runner gives itself; only --skip removes them */
	struct strings required; /* results that a filter may name even if they are absent */
};

/*
 * Leaves in each suite's .lines the names of its selected results. A suite that gives no answer
 * has one, which stands for all that it would have checked. Dies if a filter matches nothing.
 */
void plan_make(struct plan *plan, const struct machine *machine);
/* Why the platform does not need @suite, or NULL if it does. A heap string. */
char *why_left_out(const struct suite_program *suite);

#endif
