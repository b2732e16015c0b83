/* SPDX-License-Identifier: GPL-2.0 */
/* The life of one live rule: the PMU's survey, then its tries, each in a process of its own. */
#ifndef PMUCHECK_LIVE_RULE_H
#define PMUCHECK_LIVE_RULE_H

#include "relay.h"
#include "rule.h"

struct job {
	const struct rule *rule;
	const struct pmu *pmu;
};

/* The cause of its skip, or a tag of no kind. */
struct tag why_not_run(const struct job *job, const char *name);
bool runs_live(const struct job *job, const char *name);
/* One try of the job that is due, unannounced. Returns false if no process could be started. */
bool try_first(const struct relay *relay, const struct job *job, struct result *result);
/* Its final result, while no other rule runs. */
struct result check_alone(const struct relay *relay, const struct job *job);

#endif
