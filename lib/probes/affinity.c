// SPDX-License-Identifier: GPL-2.0
#include "affinity.h"

#include <sched.h>

#include "engine/trace.h"

#define NOT_ALLOWED "this process may not run on the PMU's CPUs; widen its cpuset or affinity"

typedef cpu_set_t kernel_mask[MAX_CPUS / CPU_SETSIZE];

const struct cpuset *allowed_cpus(void)
{
	static struct cpuset allowed;
	kernel_mask original;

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

void pin_to_cpu(int cpu)
{
	kernel_mask one = { 0 };

	CPU_SET_S(cpu, sizeof(one), one);
	if (!cpuset_has(allowed_cpus(), cpu) || sched_setaffinity(0, sizeof(one), one))
		rule_skip(NOT_ALLOWED);
	trace_add(STEP_PIN, cpu, 0, 0);
}

struct cpuset cpus_to_visit(const struct pmu *pmu)
{
	struct cpuset own = pmu_cpus(pmu), barred = cpuset_without(&own, allowed_cpus());

	/* Without /sys/devices/system/cpu, there is still the affinity. */
	if (cpuset_first(&pmu->machine->topology.online) < 0 && cpuset_first(&own) < 0)
		return *allowed_cpus();
	own = cpuset_and(&own, allowed_cpus());
	if (cpuset_first(&own) < 0)
		rule_skip(NOT_ALLOWED);
	if (cpuset_first(&barred) >= 0)
		rule_note("not checked: CPUs %s, where this process may not run",
			  cpus_text(&barred));
	return own;
}

void count_visit(void)
{
	static uint64_t visits;

	trace_restart();
	rule_measure("cpus", ++visits);
	rule_progress();
}

void visit_cpu(int cpu)
{
	pin_to_cpu(cpu);
	count_visit();
}
