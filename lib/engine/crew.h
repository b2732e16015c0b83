/* SPDX-License-Identifier: GPL-2.0 */
/* A helper for each CPU, of which the suite is one. They share out a batch's first tries. */
#ifndef PMUCHECK_CREW_H
#define PMUCHECK_CREW_H

#include "live_rule.h"

/* Whether this process may run on more than one CPU. */
bool crew_has_room(void);
/*
 * Tries the @jobs at these rising @places of the plan. Returns a heap array with a result for
 * each place, which has no name if its try was not made.
 */
struct result *crew_try(const struct relay *relay, const struct job *jobs, const size_t *places,
			size_t count);
/* The CPU that this process should keep to, so as to leave the others theirs; or -1. */
int crew_cpu(void);
/* In a helper, ends this try, so that the rule gets another by itself. */
void need_to_be_alone(void);

#endif
