/* SPDX-License-Identifier: GPL-2.0 */
/* Lets CPUs fall idle under open events. A deep sleep may switch the PMU off. */
#ifndef PMUCHECK_IDLE_H
#define PMUCHECK_IDLE_H

#include "full_group.h"

/* Of spin(), under a full group that only counts. Far more than it takes to fall asleep and to
 * wake. */
#define ROUNDS_BEFORE_IDLE (1 << 20)

/*
 * Opens a CPU-wide full group on each of the PMU's CPUs, sleeps, and hands it to @judge on that
 * CPU. With
 * @sampling, it does so once for each counter, as the sampler.
 */
void judge_after_idle(const struct pmu *pmu, bool sampling,
		      void (*judge)(const struct full_group *));

#endif
