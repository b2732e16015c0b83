/* SPDX-License-Identifier: GPL-2.0 */
/* A scenario's failure as a finding, with its steps. */
#ifndef PMUCHECK_SCENARIO_VERDICT_H
#define PMUCHECK_SCENARIO_VERDICT_H

#include "engine/rule.h"
#include "staging.h"
#include "trial.h"

/* "count of faults", "errno of open": it stays the same however the failure was come by. */
const char *name_of_failure(const struct scenario *scenario, const struct trial *trial);
/* With no @offender, the finding has that name. */
void report_failure(struct scenario *scenario, const struct trial *trial, const char *offender);
/*
 * Evidence. Returns false, with a finding, unless all of it held; skips the rule unless all of it
 * was played. @control is that of a small stage, or NULL.
 */
bool expect_scenario(const struct facts *facts, struct scenario *scenario, const char *offender,
		     const struct probe *control);

#endif
