/* SPDX-License-Identifier: GPL-2.0 */
/* Where the worker runs. For use inside a check. */
#ifndef PMUCHECK_AFFINITY_H
#define PMUCHECK_AFFINITY_H

#include "base/cpuset.h"

/* The CPUs that this process was allowed when it started: a cpuset or taskset may narrow them. */
const struct cpuset *allowed_cpus(void);
/* The first allowed CPU of @cpus (of all, if NULL), or -1. */
int first_allowed_cpu(const struct cpuset *cpus);
/* Stays on @cpu until the check ends or moves again. Skips the rule if that is not allowed. */
void pin_to_cpu(int cpu);

#endif
