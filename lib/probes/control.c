// SPDX-License-Identifier: GPL-2.0
#include "control.h"

#include <inttypes.h>

#include "affinity.h"
#include "engine/options.h"
#include "engine/survey.h"
#include "engine/trace.h"
#include "excuse.h"
#include "group.h"
#include "instructions.h"

void keep_pmu_set_up(const struct pmu *pmu)
{
	struct probe probe = plain_event(pmu);

	probe_spare(open_control(&probe));
}

/* All is 0 if it loses its counter. */
static struct reading try_out(const struct probe *probe, enum progress progress)
{
	struct reading reading = { 0 };
	int fd = open_control(probe);
	bool is_done;

	counter_enable(fd);
	/* Most have run by their first read, and a machine may have hundreds of PMUs. */
	is_done = progress == HAS_RUN && (!counter_try_read(fd, &reading) || reading.time_running);
	if (!is_done &&
	    await_progress(probe, fd, progress, TIMEOUT_COUNT, &reading) == LOST_COUNTER)
		reading = (struct reading){ 0 };
	if (progress & HAS_COUNTED)
		trace_add(STEP_COUNTED, fd, reading.count != 0, 0);
	probe_close(fd);
	return reading;
}

bool probe_runs(const struct probe *probe)
{
	return try_out(probe, HAS_RUN).time_running;
}

struct reading probe_counts(const struct probe *probe)
{
	return try_out(probe, HAS_RUN | HAS_COUNTED);
}

struct missing_counters all_counters_missing(const struct pmu *pmu)
{
	int total = has_groups(pmu) ? largest_group(plain_event(pmu), HARDWARE_LEADER).size : 1;

	return (struct missing_counters){ total, total };
}

static struct probe pinned_event(const struct pmu *pmu, int cpu)
{
	const struct survey *survey = survey_of(pmu);
	struct probe probe = plain_event(pmu);

	if (survey->has_moving_event)
		probe_set_encoding(&probe, &survey->moving_event);
	if (cpu >= 0)
		probe.cpu = cpu;
	if (probe.pid == 0)
		pin_to_cpu(probe.cpu);
	probe.attr.pinned = 1;
	return probe;
}

static void need_to_run(const struct probe *probe)
{
	if (probe_runs(probe))
		return;
	skip_if_held(probe->pmu, all_counters_missing(probe->pmu));
	/* Its holder may have left before we looked. */
	if (!probe_runs(probe))
		rule_blame("counting.runs", probe->pmu, "the control is never scheduled");
}

static void need_to_count(const struct probe *probe, const char *trouble)
{
	struct reading reading = probe_counts(probe);

	if (!reading.time_running)
		end_without_counter(probe, -1, ANY_INTERFERENCE);
	if (!reading.count)
		rule_blame("counting.counts", probe->pmu, trouble);
}

static void switch_to_instructions(struct probe *probe)
{
	const struct pmu *pmu = probe->pmu;
	int cpu = probe->cpu;

	if (!find_instructions(pmu, probe)) {
		skip_if_excused(probe, probe_errno(probe));
		if (listed_instructions(pmu))
			rule_blame("events.opens", pmu, "instructions are refused");
		rule_skip("the PMU has no event for instructions");
	}
	probe->cpu = cpu;
	need_to_count(probe, "instructions never count");
}

/* Hardware may die, or be taken, in the middle of a run, so each rule proves that anew. */
static bool is_proven(const struct probe *probe, unsigned int step)
{
	return is_software_pmu(probe->pmu) && survey_of(probe->pmu)->proven[probe->cpu] >= step;
}

static void note_proven(const struct probe *probe, unsigned int step)
{
	if (is_software_pmu(probe->pmu))
		survey_of(probe->pmu)->proven[probe->cpu] = step;
}

struct probe working_event_on(const struct pmu *pmu, int cpu, unsigned int wants)
{
	unsigned int step = wants & ~(AT_WILL | FOR_INSTRUCTIONS);
	struct probe probe = step == THAT_OPENS ? plain_event(pmu) : pinned_event(pmu, cpu);

	if (cpu >= 0)
		probe.cpu = cpu;
	if (step >= THAT_RUNS && !is_proven(&probe, THAT_RUNS))
		need_to_run(&probe);
	if (step >= THAT_COUNTS && counts_our_work(pmu) && !is_proven(&probe, THAT_COUNTS)) {
		need_to_count(&probe, "the control never counts");
		note_proven(&probe, THAT_COUNTS);
	}
	if (wants & FOR_INSTRUCTIONS)
		switch_to_instructions(&probe);
	/* The clocks would not do: a limit on their overflows hangs Linux 6.16 and 6.17. */
	if ((wants & AT_WILL) && is_software_pmu(pmu)) {
		probe.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
		probe.attr.exclude_kernel = 1;
		probe.attr.sample_period = step == THAT_SAMPLES ? 1 : 0;
	} else if (step == THAT_SAMPLES) {
		probe.attr.sample_period = CONTROL_PERIOD;
		if (!is_proven(&probe, THAT_SAMPLES) && overflow_fault(probe_overflows(&probe)))
			rule_blame("sampling.overflows", pmu, "the control gives no samples");
		note_proven(&probe, THAT_SAMPLES);
		if (is_software_pmu(pmu) && !pmu->machine->identity.emulated)
			probe.attr.sample_period = CONTROL_CLOCK_NS;
	}
	return probe;
}

struct probe working_event(const struct pmu *pmu, unsigned int wants)
{
	return working_event_on(pmu, -1, wants);
}

void end_without_counter(const struct probe *probe, int fd, struct missing_counters missing)
{
	struct probe control;
	bool is_back;

	skip_if_held(probe->pmu, missing);
	control = pinned_event(probe->pmu, probe->cpu);
	need_to_run(&control);
	if (fd >= 0)
		counter_enable(fd);
	is_back = fd < 0 ? probe_runs(probe) : is_scheduled(fd);
	if (is_back && !options.exclusive)
		rule_breach(probe_text(probe), "it keeps its counter",
			    "it lost it for a moment; another user may have come and gone",
			    .warns = true);
	else
		rule_breach(probe_text(probe), "it gets a counter, since nobody else holds one",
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

bool work_until(const struct probe *probe, int fd, enum progress progress, struct timeout timeout,
		struct reading *reading)
{
	enum wait_end end = await_progress(probe, fd, progress, timeout, reading);

	if (end == LOST_COUNTER)
		end_without_counter(probe, fd, ANY_INTERFERENCE);
	return end == PROGRESSED;
}

/* Adds what has come since the count was @first. Returns whether the wait is over. */
static bool gather_overflows(struct ring *ring, uint64_t first, struct overflows *seen)
{
	struct reading now;

	seen->lost_counter = !counter_try_read(ring->fd, &now);
	seen->samples += ring_drain(ring);
	if (!seen->lost_counter) {
		seen->periods = (now.count - first) / CONTROL_PERIOD;
		seen->has_moved = now.count != first;
	}
	return seen->lost_counter || seen->samples >= SAMPLES_FOR_INTERRUPT;
}

struct overflows await_overflows(struct ring *ring)
{
	struct wait wait = { TIMEOUT_OVERFLOW, .ring = ring, .restarts_throttled = true };
	struct overflows seen = { .had_samples = ring_drain(ring) };
	struct reading first;
	bool is_over = seen.lost_counter = !counter_try_read(ring->fd, &first);

	while (!is_over && wait_step(&wait))
		is_over = gather_overflows(ring, first.count, &seen);
	wait.timeout = TIMEOUT_SLOW_OVERFLOW;
	while (!is_over && seen.has_moved && seen.periods < OVERDUE_PERIODS && wait_step(&wait))
		is_over = gather_overflows(ring, first.count, &seen);
	trace_add(STEP_SAMPLES, ring->fd, seen.samples >= SAMPLES_FOR_INTERRUPT, 0);
	return seen;
}

struct overflows probe_overflows(const struct probe *probe)
{
	int fd = open_control(probe);
	struct ring *ring = ring_map(fd);
	struct overflows seen;

	counter_enable(fd);
	seen = await_overflows(ring);
	if (seen.lost_counter)
		end_without_counter(probe, fd, ANY_INTERFERENCE);
	ring_unmap(ring);
	probe_close(fd);
	return seen;
}

const char *overflow_fault(struct overflows seen)
{
	if (seen.samples >= SAMPLES_FOR_INTERRUPT)
		return NULL;
	if (seen.periods <= SAMPLES_FOR_INTERRUPT)
		return str("the counter stands still after %" PRIu64 " periods", seen.periods);
	return str("the counter passed its period %" PRIu64
		   " times and %s came; the overflow interrupt does not arrive%s",
		   seen.periods, seen.samples ? "only one sample" : "no sample",
		   seen.samples || seen.had_samples ? " again" : "");
}
