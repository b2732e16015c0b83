/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of CPUs, and the kernel's list syntax for them ("0-3,8"). */
#ifndef PMUCHECK_CPUSET_H
#define PMUCHECK_CPUSET_H

#include <sched.h>

#include "util.h"

#define MAX_CPUS 8192

struct cpuset {
	cpu_set_t mask[MAX_CPUS / CPU_SETSIZE];
};

#define for_each_cpu(cpu, set) \
	for (int cpu = cpuset_next(set, -1); cpu >= 0; cpu = cpuset_next(set, cpu))

/* Returns NULL, or what is wrong with @list, in which case @set is left empty. */
const char *cpuset_parse(struct cpuset *set, const char *list);
/* The set in list syntax, as a heap string. */
char *cpuset_format(const struct cpuset *set);
void cpuset_add(struct cpuset *set, int cpu);
void cpuset_remove(struct cpuset *set, int cpu);
bool cpuset_has(const struct cpuset *set, int cpu);
/* The lowest member above @cpu, or -1. */
int cpuset_next(const struct cpuset *set, int cpu);
int cpuset_first(const struct cpuset *set);
int cpuset_count(const struct cpuset *set);
struct cpuset cpuset_and(const struct cpuset *a, const struct cpuset *b);
struct cpuset cpuset_without(const struct cpuset *a, const struct cpuset *b);

#endif
