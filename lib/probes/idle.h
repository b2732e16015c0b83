/* SPDX-License-Identifier: GPL-2.0 */
/* Lets CPUs fall idle under open events. A deep sleep may switch the PMU off. */
#ifndef PMUCHECK_IDLE_H
#define PMUCHECK_IDLE_H

#include "full_group.h"

/* Of spin(), under a full group that only counts. Far more than it takes to fall asleep and to
 * wake. */
#define ROUNDS_BEFORE_IDLE (1 << 20)

/*
 * For a visit of visit_each_cpu(). Opens a CPU-wide full group on @cpu, sleeps, and hands it to
 * @judge. With @sampling, it does so once for each counter, as the sampler.
 */
void judge_after_idle(const struct pmu *pmu, int cpu, bool sampling,
		      void (*judge)(const struct full_group *));

#endif
