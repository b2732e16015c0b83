// SPDX-License-Identifier: GPL-2.0
#include "idle.h"

#include "affinity.h"
#include "workloads/workload.h"

struct sleeper {
	struct probe probe;
	int size;
	struct full_group full;
};

static struct sleeper prepare(const struct pmu *pmu, int cpu, bool sampling)
{
	struct sleeper sleeper = { 0 };
	int fitting;

	sleeper.probe = working_event_on(pmu, cpu, sampling ? THAT_SAMPLES : THAT_COUNTS);
	count_visit();
	sleeper.size = sound_counters(&sleeper.probe);
	if (sampling)
		need_sound_interrupts(&sleeper.probe, sleeper.size);
	sleeper.probe.attr.sample_period = 0;
	/* A task's events leave the PMU when it sleeps. Pinned, ours would push others' out for
	 * good. */
	sleeper.probe.pid = -1;
	sleeper.probe.attr.pinned = 0;
	/* Where cycles go on in the idle loop, their interrupts would keep the CPU awake. */
	sleeper.probe.attr.exclude_kernel = sampling;
	if (probe_errno(&sleeper.probe))
		sleeper.probe.attr.exclude_kernel = 0;
	/* Some counters take only a task's events, as POWER9's for cycles while running. */
	fitting = largest_group(sleeper.probe, HARDWARE_LEADER).size;
	sleeper.size = fitting < sleeper.size ? fitting : sleeper.size;
	return sleeper;
}

/* Returns whether any CPU has that counter. */
static bool sleep_once(struct sleeper *sleepers, size_t count, int sampler,
		       void (*judge)(const struct full_group *))
{
	bool any = false;

	for_each(sleeper, sleepers, count) {
		if (sampler >= sleeper->size)
			continue;
		pin_to_cpu(sleeper->probe.cpu);
		sleeper->full = open_full_group(&sleeper->probe, sleeper->size, sampler);
		sleeper->full.idle_us = IDLE_US;
		if (sampler == NO_SAMPLER)
			spin(ROUNDS_BEFORE_IDLE);
		any = true;
	}
	if (any)
		sleep_us(IDLE_US);
	for_each(sleeper, sleepers, count) {
		if (sampler >= sleeper->size)
			continue;
		pin_to_cpu(sleeper->probe.cpu);
		judge(&sleeper->full);
		close_full_group(&sleeper->full);
		rule_progress();
	}
	return any;
}

void judge_after_idle(const struct pmu *pmu, bool sampling,
		      void (*judge)(const struct full_group *))
{
	struct sleeper *sleepers = rule_alloc(MAX_IDLE_CPUS * sizeof(*sleepers));
	struct cpuset cpus = cpus_to_visit(pmu);
	size_t count = 0;

	keep_pmu_set_up(pmu);
	for_each_cpu(cpu, &cpus) {
		sleepers[count++] = prepare(pmu, cpu, sampling);
		if (count < MAX_IDLE_CPUS && cpuset_next(&cpus, cpu) >= 0)
			continue;
		if (!sampling)
			sleep_once(sleepers, count, NO_SAMPLER, judge);
		for (int sampler = 0; sampling && sleep_once(sleepers, count, sampler, judge);
		     sampler++)
			continue;
		count = 0;
	}
}
