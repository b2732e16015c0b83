/* SPDX-License-Identifier: GPL-2.0 */
/* Scenarios inside a check: the stage for a PMU, and a failure as a finding with its steps. */
#ifndef PMUCHECK_SCENARIO_VERDICT_H
#define PMUCHECK_SCENARIO_VERDICT_H

#include "engine/rule.h"
#include "trial.h"

/*
 * Opens the stage until the check ends, or skips the rule. With @may_disrupt it has every kind of
 * event, and may change the machine.
 */
struct facts set_stage(const struct pmu *pmu, bool may_disrupt);
/* For our own texts, which must be well formed. It lasts until the next call. */
struct scenario *scenario_of(const char *text);
/* With no @offender, the finding is named for what was observed. */
void report_failure(struct scenario *scenario, const struct trial *trial, const char *offender);
/* Evidence. Returns false, and may have recorded a finding, unless all of it was played and held.
 */
bool expect_scenario(const struct facts *facts, struct scenario *scenario, const char *offender);

#endif
