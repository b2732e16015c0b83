/* SPDX-License-Identifier: GPL-2.0 */
/* Where a check runs. */
#ifndef PMUCHECK_AFFINITY_H
#define PMUCHECK_AFFINITY_H

#include "engine/rule.h"

/* The CPUs that this process was allowed when it started: a cpuset or taskset may narrow them. */
const struct cpuset *allowed_cpus(void);
/* The first allowed CPU of @cpus (of all, if NULL), or -1. */
int first_allowed_cpu(const struct cpuset *cpus);
/* Stays on @cpu until the check ends or moves again. Skips the rule if that is not allowed. */
void pin_to_cpu(int cpu);
/* All of the PMU's CPUs that are allowed. Notes any others, and skips the rule if none is left. */
struct cpuset cpus_to_visit(const struct pmu *pmu);
/* Adds one to the measurement "cpus", and starts the timeout anew. */
void count_visit(void);
/* The same, and moves there. */
void visit_cpu(int cpu);
/*
 * Calls @visit for each of cpus_to_visit(), and counts the visit. Cores go side by side, each in a
 * process of its own, so a visit can hand nothing back. The threads of a core, which may share
 * counters, take turns. The result is that of a loop over the CPUs.
 */
void visit_each_cpu(const struct pmu *pmu, void (*visit)(const struct pmu *pmu, int cpu));

#endif
