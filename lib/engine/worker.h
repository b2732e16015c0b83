/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a suite's checks in other processes, so that a crash or a hang costs one result. */
#ifndef PMUCHECK_WORKER_H
#define PMUCHECK_WORKER_H

#include "live_rule.h"

/* How long a worker, and then the undoing of its changes, may each take to end. */
#define WORKER_GRACE_MS 2000

/* Prints one result for each job, and adds it to @results. */
void run_jobs(const struct job *jobs, const struct strings *names, bool supervised,
	      struct results *results);

#endif
