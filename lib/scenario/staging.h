/* SPDX-License-Identifier: GPL-2.0 */
/* Opens the stage until the check ends, or skips the rule. Gives what the model must know. */
#ifndef PMUCHECK_STAGING_H
#define PMUCHECK_STAGING_H

#include "probes/probe.h"
#include "promises.h"

/* Those that trace a task into an AUX area, with no more to be said than a period. */
bool is_tracer_pmu(const struct pmu *pmu);
/* For a rule's .applies */
bool has_stage(const struct pmu *pmu);
/* It has every kind of event, and may change the machine. */
struct facts set_stage(const struct pmu *pmu);
/* For any user: one CPU, the software events, and as many of @control as a scenario opens. */
struct facts set_small_stage(const struct probe *control);

#endif
