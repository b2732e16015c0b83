// SPDX-License-Identifier: GPL-2.0
#include "affinity.h"

#include <sched.h>

#include "engine/lanes.h"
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
		rule_note_once(str("not checked: CPUs %s, where this process may not run",
				   cpus_text(&barred)));
	return own;
}

static uint64_t visits;

void count_visit(void)
{
	trace_restart();
	rule_measure("cpus", ++visits);
	rule_progress();
}

void visit_cpu(int cpu)
{
	pin_to_cpu(cpu);
	count_visit();
}

struct tour {
	const struct pmu *pmu;
	void (*visit)(const struct pmu *pmu, int cpu);
	int cpus[MAX_CPUS], lanes[MAX_CPUS];
};

static void take_visit(size_t turn, const void *context)
{
	const struct tour *tour = context;

	visits = turn;
	count_visit();
	tour->visit(tour->pmu, tour->cpus[turn]);
}

void visit_each_cpu(const struct pmu *pmu, void (*visit)(const struct pmu *pmu, int cpu))
{
	const int *cores = topology_leaders(&pmu->machine->topology, DOMAIN_CORE);
	struct cpuset cpus = cpus_to_visit(pmu);
	struct tour *tour = rule_alloc(sizeof(*tour));
	struct turns turns = { .lanes = tour->lanes, .take = take_visit, .context = tour };
	int nr_lanes = 0;

	tour->pmu = pmu;
	tour->visit = visit;
	for_each_cpu(cpu, &cpus) {
		size_t sibling = 0;

		/* Where cores are unknown, any two CPUs may be siblings. */
		while (sibling < turns.count && cores && cores[tour->cpus[sibling]] != cores[cpu])
			sibling++;
		tour->cpus[turns.count] = cpu;
		tour->lanes[turns.count] =
			sibling < turns.count ? tour->lanes[sibling] : nr_lanes++;
		turns.count++;
	}
	if (!lanes_run(&turns))
		rule_end();
	visits = 0;
}
