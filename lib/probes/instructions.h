/* SPDX-License-Identifier: GPL-2.0 */
/* The event that counts instructions, on a PMU that has one. */
#ifndef PMUCHECK_INSTRUCTIONS_H
#define PMUCHECK_INSTRUCTIONS_H

#include "expect.h"

/* NULL if sysfs has none by a usual name. */
const struct event *listed_instructions(const struct pmu *pmu);
bool offers_instructions(const struct pmu *pmu);
/* Sets @probe to a pinned event for them. Returns whether there is one, and it opens. */
bool find_instructions(const struct pmu *pmu, struct probe *probe);

#endif
