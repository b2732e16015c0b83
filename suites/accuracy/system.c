// SPDX-License-Identifier: GPL-2.0
/* A system PMU's clock ticks, and a memory controller sees what is streamed. */
#include <stdlib.h>
#include <string.h>

#include "engine/options.h"
#include "judge.h"
#include "probes/affinity.h"
#include "probes/control.h"
#include "trials.h"
#include "workloads/workload.h"

FILE_ORDER(3);

#define WAKING_BYTES (16 << 20)
#define HUNDRED_MHZ_KHZ 100000
#define PASSES 2

static const struct event *first_event(const struct pmu *pmu, const char *glob)
{
	for_each_event(event, pmu)
		if (glob && glob_matches(glob, event->name))
			return event;
	return NULL;
}

/* Two that one row describes: channels of one controller, or slices of one cache. */
static bool are_alike(const struct pmu *one, const struct pmu *other)
{
	return one->driver.glob == other->driver.glob && one->driver.clock == other->driver.clock &&
	       one->driver.memory_reads == other->driver.memory_reads;
}

static bool has_clock(const struct pmu *pmu)
{
	return is_system_pmu(pmu) && first_event(pmu, pmu->driver.clock);
}

/* Its time is 0 if the event cannot be had. */
static struct reading watch_clock(struct probe control, const struct event *event)
{
	struct reading reading = { 0 };
	struct probe probe;
	int fd;

	control.attr.pinned = 1;
	if ((fd = open_terms(&control, event->terms, &probe)) < 0)
		return reading;
	counter_enable(fd);
	spin_for_us(SHORT_RUN_US);
	if (counter_try_read(fd, &reading) && !reading.count) {
		miss_caches(WAKING_BYTES);
		if (!counter_try_read(fd, &reading))
			reading.time_running = 0;
	}
	probe_close(fd);
	return reading;
}

static bool another_ticks(const struct pmu *pmu)
{
	struct probe control;

	for_each_pmu(other, pmu->machine)
		if (other != pmu && are_alike(pmu, other) && has_clock(other) &&
		    find_working_probe(other, &control) &&
		    watch_clock(control, first_event(other, other->driver.clock)).count)
			return true;
	return false;
}

static void judge_clock(const struct pmu *pmu, const struct event *event, struct reading reading)
{
	const char *offender = str("events/%s", event->name);
	struct comparison rate = { bound_of(OF_CLOCK), pmu, .whole = HUNDRED_MHZ_KHZ };
	bool may_be_idle;

	rate.count = (uint64_t)((double)reading.count * 1e6 / (double)reading.time_running);
	if (reading.count) {
		report(&rate, str("%s.khz", offender), offender, " kHz");
		return;
	}
	may_be_idle = has_quirk(pmu, CLOCK_MAY_STOP) || another_ticks(pmu);
	expect_at_least(offender, reading.count, 1, .expected = "it ticks",
			.seen = may_be_idle ? "it stays at 0; the unit may be idle, or unused" :
					      "it stays at 0, and so does every such unit's",
			.warns = may_be_idle);
}

static void check_clock(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_RUNS);
	bool has_run = false;

	/* An idle cluster may stop its clock. */
	pin_to_cpu(control.cpu);
	for_each_event(event, pmu) {
		struct reading reading = { 0 };

		if (glob_matches(pmu->driver.clock, event->name))
			reading = watch_clock(control, event);
		if (reading.time_running)
			judge_clock(pmu, event, reading);
		has_run |= reading.time_running != 0;
	}
	if (!has_run)
		rule_skip(
			"the clock's event is refused, or finds no counter; stop other profilers");
}

RULE({
	.id = "clock",
	.says = "A system PMU's clock ticks, at a rate that a clock can have.",
	.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-events",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Check that start() and pmu_enable() enable the counter and the PMU, and "
	       "that the unit has power.",
	.applies = has_clock,
	.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
	.check = check_clock,
});

/* 0 if neither sysfs nor the driver's file tells. */
static double bytes_per_count(const struct pmu *pmu, const struct event *event)
{
	const char *scale = pmu_file(pmu, str("events/%s.scale", event->name));
	const char *unit = pmu_file(pmu, str("events/%s.unit", event->name));
	const char *prefixes = "BKMG", *prefix = unit && *unit ? strchr(prefixes, *unit) : NULL;

	if (!scale || !prefix)
		return pmu->driver.bytes_per_read;
	return strtod(scale, NULL) * (double)(1 << 10 * (prefix - prefixes));
}

static bool is_memory_controller(const struct pmu *pmu)
{
	return is_system_pmu(pmu) && first_event(pmu, pmu->driver.memory_reads);
}

/* Memory is spread over the controllers, so the first answers for all. */
static bool is_first_memory_controller(const struct pmu *pmu)
{
	if (!is_memory_controller(pmu))
		return false;
	for_each(earlier, pmu->machine->pmus, pmu - pmu->machine->pmus)
		if (are_alike(pmu, earlier) && is_memory_controller(earlier))
			return false;
	return true;
}

struct meter {
	const char *name;
	struct probe probe;
	int fd;
	double bytes_per_count;
	uint64_t count, bytes; /* the second, between the last two readings */
};

struct meters {
	struct meter *each;
	size_t count;
};

static void start_meter(struct meters *meters, const struct probe *control,
			const struct event *event)
{
	const struct pmu *pmu = control->pmu;
	struct meter *meter = APPEND(meters->each, meters->count);

	meter->name = str("%s.%s.cpu%d.bytes", pmu->label, event->name, control->cpu);
	meter->bytes_per_count = bytes_per_count(pmu, event);
	meter->fd = open_terms(control, event->terms, &meter->probe);
	if (meter->fd < 0 || !(meter->bytes_per_count > 0))
		rule_skip("%s/%s is refused, or has no scale in bytes; see the rules on events",
			  pmu->name, event->name);
}

static struct meters start_meters(const struct pmu *first)
{
	struct meters meters = { 0 };

	for_each_pmu(pmu, first->machine) {
		struct cpuset owners = pmu_cpus(pmu);

		if (!are_alike(pmu, first) || !is_memory_controller(pmu))
			continue;
		for_each_cpu(cpu, &owners) {
			struct probe control = working_event_on(pmu, cpu, THAT_RUNS);

			for_each_event(event, pmu)
				if (glob_matches(pmu->driver.memory_reads, event->name))
					start_meter(&meters, &control, event);
		}
	}
	for_each(meter, meters.each, meters.count)
		counter_enable(meter->fd);
	return meters;
}

/* Returns the bytes since the last reading. */
static uint64_t read_meters(const struct meters *meters)
{
	uint64_t total = 0;

	for_each(meter, meters->each, meters->count) {
		uint64_t count = pinned_read(&meter->probe, meter->fd).count;

		meter->bytes = (uint64_t)((double)(count - meter->count) * meter->bytes_per_count);
		meter->count = count;
		total += meter->bytes;
	}
	return total;
}

/* Sets the count, less what others read in as long a time. Returns the latter. */
static uint64_t stream(const struct meters *meters, struct prepared *work, struct comparison *bytes)
{
	uint64_t start, idle;

	read_meters(meters);
	start = monotonic_ns();
	run_work(work, bytes->whole / work->line);
	start = monotonic_ns() - start;
	bytes->count = read_meters(meters);
	for_each(meter, meters->each, meters->count)
		rule_measure(meter->name, meter->bytes);
	sleep_us(start / 1000);
	idle = read_meters(meters);
	bytes->count -= idle < bytes->count ? idle : bytes->count;
	return idle;
}

static void check_memory(const struct pmu *pmu)
{
	struct comparison bytes = { .bound = bound_of(OF_MEMORY), .pmu = pmu };
	struct meters meters = start_meters(pmu);
	struct prepared *work;
	uint64_t idle = 0;

	work_on(first_allowed_cpu(NULL));
	work = prepare(STREAM);
	if (work->obstacle)
		rule_skip("the memory workload cannot run: %s", work->obstacle);
	bytes.whole = PASSES * (uint64_t)work->buffer.size;
	/* This drives out the lines that filling it has left dirty. */
	run_work(work, work->buffer.size / work->line);
	for (int attempt = 0; attempt < ATTEMPTS_WHEN_DISTURBED && (!attempt || judge(&bytes));
	     attempt++) {
		idle = stream(&meters, work, &bytes);
		rule_progress();
	}
	rule_measure("idle-bytes", idle);
	if (judge(&bytes) && idle > bytes.whole / OTHER_TRAFFIC_PART)
		rule_skip("other memory traffic hides ours; try on an idle machine");
	/* A dead counter is no fault of a cache. */
	if (bytes.count < bytes.whole && bytes.count + idle && !options.thorough && judge(&bytes))
		rule_note("a cache that firmware does not describe may hold the stream; --thorough "
			  "rules that out");
	report(&bytes, "bytes", str("events/%s times its scale", pmu->driver.memory_reads),
	       " bytes");
	if (!judge(&bytes))
		rule_note("validated: %s, on all PMUs of this kind", pmu->driver.memory_reads);
}

RULE({
	.id = "memory",
	.says = "The memory controllers' counts, times their scale, add up to the bytes "
		"that are streamed.",
	.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-events",
	.oracle = BY_ABI,
	.breach = UNCONFIRMED_BOUND,
	.fix = "Check the event's number, its .scale and .unit, and any factor in the "
	       "driver's update.",
	.applies = is_first_memory_controller,
	.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
	.check = check_memory,
});
