// SPDX-License-Identifier: GPL-2.0
#include "control.h"

#include <inttypes.h>

#include "affinity.h"
#include "engine/options.h"
#include "engine/survey.h"
#include "engine/trace.h"
#include "group.h"
#include "workloads/workload.h"

#define LOOK_US 200
/* Long enough for a clock that moves only with the tick. */
#define LOOKS_FOR_A_COUNT 500
/* Patience is in looks, not in time, so that a host that stalls a guest uses up only one. */
#define LOOKS_FOR_SAMPLES 1500
#define LOOKS_FOR_A_TICK 100
#define OVERDUE_PERIODS 16
#define WANTED_SAMPLES 2

struct probe control_on(const struct pmu *pmu, int cpu)
{
	struct probe probe = working_probe(pmu);

	if (survey_of(pmu)->has_moving_event)
		probe_set_encoding(&probe, &survey_of(pmu)->moving_event);
	if (cpu >= 0)
		probe.cpu = cpu;
	if (probe.pid == 0)
		pin_to_cpu(probe.cpu);
	probe.attr.pinned = 1;
	return probe;
}

void keep_pmu_set_up(const struct pmu *pmu)
{
	struct probe probe = working_probe(pmu);

	probe_spare(open_control(&probe));
}

static struct reading work_until(const struct probe *probe, bool it_counts)
{
	struct reading reading = { 0 };
	int fd = open_control(probe);

	counter_enable(fd);
	for (int look = 0; look < LOOKS_FOR_A_COUNT; look++) {
		if (look || it_counts)
			spin_for_us(LOOK_US);
		if (!counter_try_read(fd, &reading)) {
			reading = (struct reading){ 0 };
			break;
		}
		if (reading.time_running && (reading.count || !it_counts))
			break;
	}
	if (it_counts)
		trace_add(STEP_COUNTED, fd, reading.count != 0, 0);
	probe_close(fd);
	return reading;
}

bool probe_runs(const struct probe *probe)
{
	return work_until(probe, false).time_running;
}

struct reading probe_counts(const struct probe *probe)
{
	return work_until(probe, true);
}

struct missing_counters all_counters_missing(const struct pmu *pmu)
{
	int total = has_groups(pmu) ? largest_group(working_probe(pmu), HARDWARE_LEADER).size : 1;

	return (struct missing_counters){ total, total };
}

struct probe running_control(const struct pmu *pmu, int cpu)
{
	struct probe probe = control_on(pmu, cpu);

	if (probe_runs(&probe))
		return probe;
	skip_if_held(pmu, all_counters_missing(pmu));
	/* Its holder may have left before we looked. */
	if (!probe_runs(&probe))
		rule_blame("counting.runs", pmu, "the control is never scheduled");
	return probe;
}

struct probe counting_control(const struct pmu *pmu, int cpu)
{
	struct probe probe = running_control(pmu, cpu);
	struct reading reading;

	if (!counts_our_work(pmu))
		return probe;
	reading = probe_counts(&probe);
	if (!reading.time_running)
		end_without_counter(&probe, -1, ANY_INTERFERENCE);
	if (!reading.count)
		rule_blame("counting.counts", pmu, "the control never counts");
	return probe;
}

struct probe sampling_control(const struct pmu *pmu, int cpu)
{
	struct probe probe = counting_control(pmu, cpu);

	probe.attr.sample_period = CONTROL_PERIOD;
	if (overflow_fault(probe_overflows(&probe)))
		rule_blame("sampling.overflows", pmu, "the control gives no samples");
	return probe;
}

void end_without_counter(const struct probe *probe, int fd, struct missing_counters missing)
{
	bool is_back;

	skip_if_held(probe->pmu, missing);
	running_control(probe->pmu, probe->cpu);
	if (fd >= 0)
		counter_enable(fd);
	is_back = fd < 0 ? probe_runs(probe) : is_scheduled(fd);
	if (is_back && !options.exclusive)
		rule_warn(probe_text(probe), "it keeps its counter",
			  "it lost it for a moment; another user may have come and gone");
	else
		rule_fail(probe_text(probe), "it gets a counter, since nobody else holds one",
			  "it opened, but cannot be scheduled");
	rule_end();
}

struct reading pinned_read(const struct probe *probe, int fd)
{
	struct reading reading;

	if (!counter_try_read_as(fd, probe->attr.read_format, &reading))
		end_without_counter(probe, fd, ANY_INTERFERENCE);
	return reading;
}

struct overflows await_overflows(int fd, struct ring *ring)
{
	struct overflows seen = { 0 };
	struct reading first, now;

	seen.had_samples = ring_drain(ring);
	seen.lost_counter = !counter_try_read(fd, &first);
	for (int look = 1; seen.samples < WANTED_SAMPLES && !seen.lost_counter; look++) {
		spin_for_us(LOOK_US);
		seen.lost_counter = !counter_try_read(fd, &now);
		seen.samples += ring_drain(ring);
		/* Linux 6.12's tick releases only leaders; a throttled sibling needs a restart. */
		if (ring->is_throttled && look % LOOKS_FOR_A_TICK == 0)
			counter_restart(fd);
		if (!seen.lost_counter)
			seen.periods = (now.count - first.count) / CONTROL_PERIOD;
		/* A prototype's clock may be a thousand times slower than a product's. */
		if (look >= LOOKS_FOR_SAMPLES &&
		    (seen.periods >= OVERDUE_PERIODS || now.count == first.count ||
		     look >= 20 * LOOKS_FOR_SAMPLES))
			break;
	}
	trace_add(STEP_SAMPLES, fd, seen.samples >= WANTED_SAMPLES, 0);
	return seen;
}

struct overflows probe_overflows(const struct probe *probe)
{
	int fd = open_control(probe);
	struct ring *ring = ring_map(fd);
	struct overflows seen;

	counter_enable(fd);
	seen = await_overflows(fd, ring);
	if (seen.lost_counter)
		end_without_counter(probe, fd, ANY_INTERFERENCE);
	ring_unmap(ring);
	probe_close(fd);
	return seen;
}

const char *overflow_fault(struct overflows seen)
{
	if (seen.samples >= WANTED_SAMPLES)
		return NULL;
	if (seen.periods <= WANTED_SAMPLES)
		return str("the counter stands still after %" PRIu64 " periods", seen.periods);
	return str("the counter passed its period %" PRIu64
		   " times and %s came; the overflow interrupt does not arrive%s",
		   seen.periods, seen.samples ? "only one sample" : "no sample",
		   seen.samples || seen.had_samples ? " again" : "");
}
