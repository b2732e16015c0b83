/* SPDX-License-Identifier: GPL-2.0 */
/* Runs one rule on one PMU, inside the worker. */
#ifndef PMUCHECK_CHECK_H
#define PMUCHECK_CHECK_H

#include "results/result.h"
#include "rule.h"

/* Why the rule cannot run here, or NULL. Makes no call that a driver could see. */
const char *unmet_need(const struct rule *rule, const struct machine *machine);
/* Fills in @result, which comes with its name. */
void check_run(const struct rule *rule, const struct pmu *pmu, struct result *result);

#endif
