/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A server has dozens of instances of one system PMU. A rule that tests only their driver's code is
 * tried on one, and the others share its pass. They share a skip or a warning once two have
 * given the same. After a failure, each is checked.
 */
#ifndef PMUCHECK_SHARING_H
#define PMUCHECK_SHARING_H

#include "rule.h"

/* Whether @pmu may get its result from an earlier instance. */
bool sharing_may_serve(const struct rule *rule, const struct pmu *pmu);
/* Takes note of a result that was really checked. */
void sharing_offer(const struct rule *rule, const struct pmu *pmu, const struct result *result);
/* Makes *@result, under @name, if a like instance has one to share. */
bool sharing_take(const struct rule *rule, const struct pmu *pmu, const char *name,
		  struct result *result);

#endif
