// SPDX-License-Identifier: GPL-2.0
/* One event as it is enabled, read, reset and disturbed. */
#include <inttypes.h>
#include <string.h>

#include "base/stem.h"
#include "engine/survey.h"
#include "probes/affinity.h"
#include "probes/control.h"
#include "workloads/workload.h"

FILE_ORDER(2);

#define MAN_PAGE "perf_event_open(2)"

static bool only_rises(const struct pmu *pmu)
{
	return is_countable(pmu) && !has_quirk(pmu, MAY_DECREASE);
}

/* Works until the event has run and counted since @before, and returns its latest reading. */
static struct reading work_on(const struct probe *probe, int fd, struct reading before)
{
	bool must_move = counts_our_work(probe->pmu) || has_quirk(probe->pmu, COARSE) ||
			 survey_of(probe->pmu)->has_moving_event;
	struct reading now = before;

	if (work_until(probe, fd, HAS_RUN, TIMEOUT_COUNT, &now) && now.count == before.count)
		work_until(probe, fd, HAS_COUNTED, must_move ? TIMEOUT_COUNT : TIMEOUT_TRAFFIC,
			   &now);
	return now;
}

static int start(const struct probe *probe, struct reading *after_work)
{
	int fd = open_control(probe);

	counter_enable(fd);
	*after_work = work_on(probe, fd, (struct reading){ 0 });
	return fd;
}

static const char *change_text(uint64_t from, uint64_t to)
{
	return str("from %" PRIu64 " to %" PRIu64, from, to);
}

static void expect_frozen(const struct probe *probe, int fd, struct reading before,
			  const char *what)
{
	struct reading after;

	spin_for_us(TIMEOUT_COUNT.step_us);
	after = pinned_read(probe, fd);
	if (!expect_equal(what, before.count, after.count, .expected = "its count stands still",
			  .seen = change_text(before.count, after.count)))
		return;
	if (expect_equal(what, before.time_enabled, after.time_enabled,
			 .expected = "its time enabled stands still"))
		expect_equal(what, before.time_running, after.time_running,
			     .expected = "its time running stands still");
}

static bool expect_progress(const struct probe *probe, struct reading before, struct reading after,
			    const char *what)
{
	uint64_t least = only_rises(probe->pmu) ? before.count : 0;

	if (counts_our_work(probe->pmu))
		least = before.count + 1;
	return expect_at_least(what, after.time_running, before.time_running + 1,
			       .expected = "it runs", .seen = "its time running stands still") &&
	       expect_at_least(what, after.count, least, .expected = "its count goes on rising",
			       .seen = change_text(before.count, after.count));
}

static void enable_disable(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	struct reading stopped = { 0 }, running;
	int fd = open_control(&probe);

	expect_frozen(&probe, fd, stopped, "an event opened disabled");
	for (int round = 0; round < 2; round++) {
		counter_enable(fd);
		/* The second start is read at once, so that a lost count cannot be made up. */
		running = pinned_read(&probe, fd);
		if (only_rises(pmu))
			expect_at_least("an event enabled again", running.count, stopped.count,
					.expected = "it keeps its count",
					.seen = change_text(stopped.count, running.count));
		expect_progress(&probe, running, work_on(&probe, fd, running),
				round ? "an event enabled again" : "an enabled event");
		counter_disable(fd);
		stopped = pinned_read(&probe, fd);
		expect_frozen(&probe, fd, stopped, "a disabled event");
	}
	need_movement(pmu, stopped.count);
}

RULE({
	.id = "enable-disable",
	.says = "An event counts only while it is enabled, and keeps its count in between.",
	.source = MAN_PAGE ": PERF_EVENT_IOC_ENABLE",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Take a new baseline in start(), and leave event->count alone.",
	.applies = is_countable,
	.needs = LIVE_KERNEL,
	.check = enable_disable,
});

static void stop_keeps_count(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	int fd = open_control(&probe);
	struct wait wait = { .timeout.steps = TIMEOUT_COUNT.steps };
	struct reading reading = { 0 };

	/* No read while it runs: the count can only come from the driver's stop(). */
	while (!reading.count && wait_step(&wait)) {
		counter_enable(fd);
		spin_for_us(TIMEOUT_COUNT.step_us);
		counter_disable(fd);
		reading = pinned_read(&probe, fd);
	}
	expect_at_least("an event read only after it was disabled", reading.count, 1,
			.expected = "a count above 0");
}

RULE({
	.id = "stop-keeps-count",
	.says = "What was counted since the last read is kept when the event stops.",
	.source = "include/linux/perf_event.h: PERF_EF_UPDATE",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Update the count in del(), by calling stop() with PERF_EF_UPDATE.",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = stop_keeps_count,
});

static void reset(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	struct reading counted, cleared;
	int fd = start(&probe, &counted);

	counter_disable(fd);
	counted = pinned_read(&probe, fd);
	need_movement(pmu, counted.count);
	counter_reset(fd);
	cleared = pinned_read(&probe, fd);
	expect_equal("a disabled event after a reset", 0, cleared.count,
		     .expected = "a count of 0");
	expect_equal("a disabled event after a reset", counted.time_enabled, cleared.time_enabled,
		     .expected = "its times are kept",
		     .seen = change_text(counted.time_enabled, cleared.time_enabled));
	counter_enable(fd);
	expect_progress(&probe, cleared, work_on(&probe, fd, cleared),
			"an event enabled after a reset");
}

RULE({
	.id = "reset",
	.says = "A reset clears the count and nothing else.",
	.source = MAN_PAGE ": PERF_EVENT_IOC_RESET",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Add differences to event->count; never set it from the hardware.",
	.applies = is_countable,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = reset,
});

static void never_backwards(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	struct reading last, now;
	int fd = start(&probe, &last);

	/* Ever shorter work, so that a driver that reports only the latest difference is seen. */
	for (unsigned long rounds = 1 << 16; rounds; rounds /= 2, last = now) {
		spin(rounds);
		now = pinned_read(&probe, fd);
		if (!expect_at_least("two reads in a row", now.count, last.count,
				     .expected = "the count never falls",
				     .seen = change_text(last.count, now.count)))
			return;
	}
	if (is_impossible(last, counts_our_work(pmu) ? MAX_CORE_COUNT_PER_NS : MAX_BYTES_PER_NS))
		rule_breach("the count", "no more than the hardware could have counted",
			    str("%" PRIu64 " in %" PRIu64 " ns", last.count, last.time_enabled));
	need_movement(pmu, last.count);
}

RULE({
	.id = "never-backwards",
	.says = "A count never falls, and never leaps beyond what the hardware could "
		"count.",
	.source = "commit b4ac18eead28 (powerpc/perf/hv-24x7: Fix inconsistent output "
		  "values incase multiple hv-24x7 events run)",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Mask the difference to the counter's width, and add it to event->count.",
	.applies = only_rises,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = never_backwards,
});

static void times(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_RUNS);
	uint64_t began = monotonic_ns(), elapsed, enabled, running;
	struct reading first, second;
	int fd = start(&probe, &first);

	second = work_on(&probe, fd, first);
	elapsed = monotonic_ns() - began;
	enabled = second.time_enabled - first.time_enabled;
	running = second.time_running - first.time_running;
	if (expect_at_most("time_running", second.time_running, second.time_enabled,
			   .expected = "at most time_enabled",
			   .seen = str("%" PRIu64 " of %" PRIu64 " ns", second.time_running,
				       second.time_enabled)))
		expect_measured("time-running", "time_running", running,
				enabled - enabled / NOT_RUNNING_PART ?: 1, UINT64_MAX,
				.expected =
					"it advances with time_enabled, since the event is pinned",
				.seen = str("%" PRIu64 " of %" PRIu64 " ns", running, enabled));
	expect_measured("time-enabled", "time_enabled", second.time_enabled, 0,
			elapsed + elapsed / CLOCK_RATE_PART + 2 * LONGEST_TICK_NS,
			.expected = str("at most the %" PRIu64 " ns that have passed", elapsed),
			.seen = str("%" PRIu64 " ns", second.time_enabled));
}

RULE({
	.id = "times",
	.says = "Time enabled follows the clock, and a pinned event runs for all of it.",
	.source = MAN_PAGE ": PERF_FORMAT_TOTAL_TIME_RUNNING",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Tools scale counts by these times; look at the core's accounting, and at "
	       "add().",
	.applies = is_countable,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = times,
});

/* Traffic may pause by itself, but hardly until the very moment that the event is restarted. */
static bool was_stalled(const struct probe *probe, int fd, struct reading stalled)
{
	struct reading now = stalled;

	work_until(probe, fd, HAS_COUNTED, TIMEOUT_COUNT, &now);
	if (now.count != stalled.count)
		return false;
	counter_restart(fd);
	need_movement(probe->pmu, work_on(probe, fd, stalled).count != stalled.count);
	return true;
}

/* Drivers may keep like events apart, so that a second control would never start. */
static struct probe find_neighbour(const struct probe *probe)
{
	const struct pmu *pmu = probe->pmu;
	struct probe neighbour = *probe;
	struct encoding encoding;
	size_t tried = 0;

	while (probe_errno(&neighbour) || !probe_runs(&neighbour)) {
		if (tried == pmu->nr_events || tried == MAX_CANDIDATES_TO_RUN)
			rule_skip("no second event runs beside the first; it needs two free "
				  "counters");
		neighbour.attr.type = pmu->type;
		if (encode_event(pmu, &pmu->events[tried++], &encoding))
			probe_set_encoding(&neighbour, &encoding);
	}
	return neighbour;
}

/* Returns whether the event @fd has borne it. @other completes "an event while ... stops". */
static bool bears_neighbour(const struct probe *probe, int fd, struct probe neighbour,
			    const char *other)
{
	const char *afterwards = str("an event after %s is stopped", other);
	int rounds = is_core_pmu(probe->pmu) ? NEIGHBOURS_ON_CORE : NEIGHBOURS_ELSEWHERE,
	    stalls = 0;
	struct reading before = pinned_read(probe, fd), after;

	/* The core stops and restarts every pinned event to make room for another. */
	neighbour.attr.pinned = 0;
	for (int round = 0; round < rounds; round++) {
		int its_fd = open_control(&neighbour);

		counter_enable(its_fd);
		counter_reset(its_fd);
		counter_disable(its_fd);
		after = pinned_read(probe, fd);
		if (!expect_at_least(str("an event while %s starts and stops", other), after.count,
				     before.count, .expected = "its count never falls",
				     .seen = change_text(before.count, after.count)))
			return false;
		before = work_on(probe, fd, after);
		if (!expect_progress(probe, after, before, afterwards))
			return false;
		stalls += before.count == after.count && was_stalled(probe, fd, before);
		probe_close(its_fd);
	}
	return expect_that(stalls < rounds, afterwards, "its count goes on rising",
			   "each time, it stands still until it is restarted");
}

/* The same event on another instance, whose registers the driver may have mixed up with ours. */
static bool find_twin(const struct probe *probe, struct probe *twin)
{
	for_each_pmu(other, probe->pmu->machine) {
		struct cpuset cpus;

		if (other == probe->pmu || !have_one_stem(other->name, probe->pmu->name))
			continue;
		cpus = pmu_cpus(other);
		*twin = *probe;
		twin->pmu = other;
		twin->attr.type = other->type;
		twin->cpu = cpuset_has(&cpus, probe->cpu) ? probe->cpu : cpuset_first(&cpus);
		return is_system_pmu(other) && !probe_errno(twin);
	}
	return false;
}

static void independent(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS), twin;
	struct reading first;
	int fd = start(&probe, &first);

	need_movement(pmu, work_on(&probe, fd, first).count != first.count);
	if (bears_neighbour(&probe, fd, find_neighbour(&probe), "another") && is_system_pmu(pmu) &&
	    find_twin(&probe, &twin))
		bears_neighbour(&probe, fd, twin, "one on a like PMU");
}

RULE({
	.id = "independent",
	.says = "Starting, resetting and closing one event does not disturb another, on its PMU or "
		"on a like one.",
	.source = MAN_PAGE,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Start and stop only the event's own counter, not a register that all "
	       "share, and give each instance its own registers.",
	.applies = only_rises,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = independent,
});
