/* SPDX-License-Identifier: GPL-2.0 */
/* Opens the stage until the check ends, or skips the rule. Gives what the model must know. */
#ifndef PMUCHECK_STAGING_H
#define PMUCHECK_STAGING_H

#include "probes/probe.h"
#include "promises.h"

/* It has every kind of event, and may change the machine. @pmu is the software PMU, a core PMU or a
 * tracer. */
struct facts set_stage(const struct pmu *pmu);
/* For any user: one CPU, the software events, and as many of @control as a scenario opens. */
struct facts set_small_stage(const struct probe *control);

#endif
