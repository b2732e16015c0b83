/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the rows of the table of bounds on a core PMU. */
#ifndef PMUCHECK_ACCURACY_TRIALS_H
#define PMUCHECK_ACCURACY_TRIALS_H

#include "judge.h"

/* One event under one row. */
struct trial {
	const struct bound *bound;
	const char *name;
	const struct event *listed; /* NULL for a generic event, or terms */
	const struct prepared *work;
	const char *obstacle; /* why there is no comparison */
	struct comparison comparison;
};

/* The control of @pmu, counting user mode alone, on @cpu or its usual one. We move there. */
struct probe begin_trials(const struct pmu *pmu, int cpu);
/* Calls @take for each event of @bound that the PMU has. */
void run_trials(const struct probe *control, const struct bound *bound,
		void (*take)(const struct trial *trial, void *context), void *context);
/* Opens the event with these terms in @control's place, and sets @probe. -1 if it is refused. */
int open_terms(const struct probe *control, const char *terms, struct probe *probe);

#endif
