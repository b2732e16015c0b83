/* SPDX-License-Identifier: GPL-2.0 */
/* Cgroups of the perf_event controller. */
#ifndef PMUCHECK_TASKS_CGROUPS_H
#define PMUCHECK_TASKS_CGROUPS_H

/* Descriptors. The second is of one that we are not below, or -1. */
struct cgroups {
	int own, other;
};

/* Skips the rule if ours cannot be found. */
struct cgroups find_cgroups(void);
/* For a refused event: skips the rule unless the kernel says that it has the controller. */
void skip_without_controller(void);

#endif
