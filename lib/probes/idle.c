// SPDX-License-Identifier: GPL-2.0
#include "idle.h"

#include "engine/lanes.h"
#include "workloads/workload.h"

struct sleeper {
	struct probe probe;
	int size;
};

static struct sleeper prepare(const struct pmu *pmu, int cpu, bool sampling)
{
	struct sleeper sleeper = { 0 };
	int fitting;

	sleeper.probe = working_event_on(pmu, cpu, sampling ? THAT_SAMPLES : THAT_COUNTS);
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

static void sleep_once(const struct sleeper *sleeper, int sampler,
		       void (*judge)(const struct full_group *))
{
	struct full_group full = open_full_group(&sleeper->probe, sleeper->size, sampler);

	full.idle_us = IDLE_US;
	if (sampler == NO_SAMPLER)
		spin(ROUNDS_BEFORE_IDLE);
	/* The deepest states are those of a cluster or a package, and need all its cores idle. */
	lanes_meet();
	sleep_us(IDLE_US);
	judge(&full);
	close_full_group(&full);
	rule_progress();
}

void judge_after_idle(const struct pmu *pmu, int cpu, bool sampling,
		      void (*judge)(const struct full_group *))
{
	struct sleeper sleeper = prepare(pmu, cpu, sampling);

	if (!sampling)
		sleep_once(&sleeper, NO_SAMPLER, judge);
	for (int sampler = 0; sampling && sampler < sleeper.size; sampler++)
		sleep_once(&sleeper, sampler, judge);
}
