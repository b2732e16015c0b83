// SPDX-License-Identifier: GPL-2.0
#include "affinity.h"

#include <sched.h>

#include "engine/rule.h"

typedef cpu_set_t kernel_mask[MAX_CPUS / CPU_SETSIZE];

static kernel_mask original;

const struct cpuset *allowed_cpus(void)
{
	static struct cpuset allowed;

	if (cpuset_first(&allowed) < 0) {
		sched_getaffinity(0, sizeof(original), original);
		for (int cpu = 0; cpu < MAX_CPUS; cpu++)
			if (CPU_ISSET_S(cpu, sizeof(original), original))
				cpuset_add(&allowed, cpu);
	}
	return &allowed;
}

int first_allowed_cpu(const struct cpuset *cpus)
{
	struct cpuset both = cpuset_and(allowed_cpus(), cpus ? cpus : allowed_cpus());

	return cpuset_first(&both);
}

static void unpin(void *unused)
{
	(void)unused;
	sched_setaffinity(0, sizeof(original), original);
}

void pin_to_cpu(int cpu)
{
	kernel_mask one = { 0 };

	CPU_SET_S(cpu, sizeof(one), one);
	if (!cpuset_has(allowed_cpus(), cpu) || sched_setaffinity(0, sizeof(one), one))
		rule_skip(
			"this process may not run on the PMU's CPUs; widen its cpuset or affinity");
	rule_defer(unpin, NULL);
}
