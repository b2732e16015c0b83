/* SPDX-License-Identifier: GPL-2.0 */
/* The event that counts instructions, on a PMU that has one. */
#ifndef PMUCHECK_INSTRUCTIONS_H
#define PMUCHECK_INSTRUCTIONS_H

#include "expect.h"

bool offers_instructions(const struct pmu *pmu);
/* A pinned event for them, on a PMU that does. */
struct probe instructions_probe(const struct pmu *pmu);
/* The same on @cpu, once it has been seen to count there. */
struct probe counting_instructions(const struct pmu *pmu, int cpu);

#endif
