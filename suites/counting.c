// SPDX-License-Identifier: GPL-2.0
/* Counts and times are right. No verdict here rests on how fast or how idle the machine is. */
#include <inttypes.h>
#include <string.h>

#include "counting/checks.h"
#include "probes/affinity.h"
#include "probes/capacity.h"
#include "probes/workload.h"

#define MAN_PAGE "perf_event_open(2)"
#define SHORT_US 200
/* Long enough for a clock that moves only with the tick. */
#define PATIENCE_MS 100
#define MAX_CPUS_TRIED 16
/* Far beyond any link. */
#define MAX_BYTES_PER_NS 1000000

static bool is_countable(const struct pmu *pmu)
{
	if (has_quirk(pmu, NEEDS_SAMPLING))
		return false;
	return is_hardware_pmu(pmu) || is_software_pmu(pmu) || strcmp(pmu->name, "msr") == 0;
}

/* A system PMU may rightly see nothing of what we do. */
static bool counts_our_work(const struct pmu *pmu)
{
	return is_core_pmu(pmu) || is_software_pmu(pmu);
}

static bool only_rises(const struct pmu *pmu)
{
	return is_countable(pmu) && !has_quirk(pmu, MAY_DECREASE);
}

/* Works until the event has run since @before, or until patience ends. */
static struct reading work_on(const struct probe *probe, int fd, struct reading before)
{
	struct reading now;
	int waited_ms = 0;

	do {
		spin_for_us(waited_ms ? 1000 : SHORT_US);
		now = pinned_read(probe, fd);
	} while (waited_ms++ < PATIENCE_MS && now.time_running == before.time_running);
	return now;
}

static int start(const struct probe *probe, struct reading *after_work)
{
	int fd = open_or_skip(probe);

	counter_enable(fd);
	*after_work = work_on(probe, fd, (struct reading){ 0 });
	return fd;
}

static const char *change_text(uint64_t from, uint64_t to)
{
	return str("from %" PRIu64 " to %" PRIu64, from, to);
}

static void expect_counts(struct probe probe, const char *what, int cpu)
{
	/* A task's event may be tied to the CPU, or follow the task there. */
	for (int tied = 0; tied <= 1; tied++) {
		struct reading reading;

		probe.cpu = tied ? cpu : -1;
		if (probe.cpu < 0 && (int)probe.attr.type != probe.pmu->type)
			continue;
		probe_close(start(&probe, &reading));
		if (!reading.count)
			rule_fail(str("%s of a task on CPU %d%s", what, cpu,
				      tied ? ", tied to it" : ""),
				  "a count above 0 for a busy loop",
				  str("0, after running for %" PRIu64 " of %" PRIu64 " ns",
				      reading.time_running, reading.time_enabled));
	}
}

static void counts(const struct pmu *pmu)
{
	struct probe control = pinned_probe(pmu);
	struct cpuset cpus = pmu_cpus(pmu);
	int stride, index = 0;

	cpus = cpuset_and(&cpus, allowed_cpus());
	stride = 1 + (cpuset_count(&cpus) - 1) / MAX_CPUS_TRIED;
	for_each_cpu(cpu, &cpus) {
		if (index++ % stride)
			continue;
		pin_to_cpu(cpu);
		expect_counts(control, is_core_pmu(pmu) ? "cycles" : "cpu-clock", cpu);
		if (offers_instructions(pmu))
			expect_counts(instructions_probe(pmu), "instructions", cpu);
	}
}

static void expect_frozen(const struct probe *probe, int fd, struct reading before,
			  const char *what)
{
	struct reading after;

	spin_for_us(SHORT_US);
	after = pinned_read(probe, fd);
	if (after.count != before.count)
		rule_fail(what, "its count stands still", change_text(before.count, after.count));
	else if (after.time_enabled != before.time_enabled ||
		 after.time_running != before.time_running)
		rule_fail(
			what, "its times stand still",
			str("enabled %s ns", change_text(before.time_enabled, after.time_enabled)));
}

static bool expect_progress(const struct probe *probe, struct reading before, struct reading after,
			    const char *what)
{
	if (after.time_running <= before.time_running)
		rule_fail(what, "it runs", "its time running stands still");
	else if (counts_our_work(probe->pmu) ? after.count <= before.count :
					       only_rises(probe->pmu) && after.count < before.count)
		rule_fail(what, "its count goes on rising", change_text(before.count, after.count));
	else
		return true;
	return false;
}

static void enable_disable(const struct pmu *pmu)
{
	struct probe probe = pinned_probe(pmu);
	struct reading stopped = { 0 }, running;
	int fd = open_or_skip(&probe);

	expect_frozen(&probe, fd, stopped, "an event opened disabled");
	for (int round = 0; round < 2; round++) {
		counter_enable(fd);
		/* The second start is read at once, so that a lost count cannot be made up. */
		running = pinned_read(&probe, fd);
		if (only_rises(pmu) && running.count < stopped.count)
			rule_fail("an event enabled again", "it keeps its count",
				  change_text(stopped.count, running.count));
		expect_progress(&probe, running, work_on(&probe, fd, running),
				round ? "an event enabled again" : "an enabled event");
		counter_disable(fd);
		stopped = pinned_read(&probe, fd);
		expect_frozen(&probe, fd, stopped, "a disabled event");
	}
}

static void stop_keeps_count(const struct pmu *pmu)
{
	struct probe probe = pinned_probe(pmu);
	int fd = open_or_skip(&probe);
	struct reading reading = { 0 };

	/* No read while it runs: the count can only come from the driver's stop(). */
	for (int waited_ms = 0; waited_ms < PATIENCE_MS && !reading.count; waited_ms++) {
		counter_enable(fd);
		spin_for_us(waited_ms ? 1000 : SHORT_US);
		counter_disable(fd);
		reading = pinned_read(&probe, fd);
	}
	if (!reading.count)
		rule_fail("an event read only after it was disabled", "a count above 0", "0");
}

static void reset(const struct pmu *pmu)
{
	struct probe probe = pinned_probe(pmu);
	struct reading counted, cleared;
	int fd = start(&probe, &counted);

	counter_disable(fd);
	counted = pinned_read(&probe, fd);
	if (!counted.count)
		rule_skip("the event counted nothing, so a reset cannot be seen; it needs traffic "
			  "for this PMU");
	counter_reset(fd);
	cleared = pinned_read(&probe, fd);
	if (cleared.count)
		rule_fail("a disabled event after a reset", "a count of 0",
			  str("%" PRIu64, cleared.count));
	if (cleared.time_enabled != counted.time_enabled)
		rule_fail("a disabled event after a reset", "its times are kept",
			  change_text(counted.time_enabled, cleared.time_enabled));
	counter_enable(fd);
	expect_progress(&probe, cleared, work_on(&probe, fd, cleared),
			"an event enabled after a reset");
}

static void never_backwards(const struct pmu *pmu)
{
	struct probe probe = pinned_probe(pmu);
	struct reading last, now;
	int fd = start(&probe, &last);

	/* Ever shorter work, so that a driver that reports only the latest difference is seen. */
	for (unsigned long rounds = 1 << 16; rounds; rounds /= 2, last = now) {
		spin(rounds);
		now = pinned_read(&probe, fd);
		if (now.count < last.count) {
			rule_fail("two reads in a row", "the count never falls",
				  change_text(last.count, now.count));
			return;
		}
	}
	if (is_impossible(last, counts_our_work(pmu) ? MAX_CORE_COUNT_PER_NS : MAX_BYTES_PER_NS))
		rule_fail("the count", "no more than the hardware could have counted",
			  str("%" PRIu64 " in %" PRIu64 " ns", last.count, last.time_enabled));
}

static void times(const struct pmu *pmu)
{
	struct probe probe = pinned_probe(pmu);
	uint64_t began = monotonic_ns(), elapsed, enabled, running;
	struct reading first, second;
	int fd = start(&probe, &first);

	second = work_on(&probe, fd, first);
	elapsed = monotonic_ns() - began;
	enabled = second.time_enabled - first.time_enabled;
	running = second.time_running - first.time_running;
	if (second.time_running > second.time_enabled)
		rule_fail("time_running", "at most time_enabled",
			  str("%" PRIu64 " of %" PRIu64 " ns", second.time_running,
			      second.time_enabled));
	else if (!enabled || running < enabled - enabled / 100)
		rule_fail("time_running",
			  "it advances with time_enabled, since the event is pinned",
			  str("%" PRIu64 " of %" PRIu64 " ns", running, enabled));
	/* The two clocks may differ in rate, and perf's may move only with the tick. */
	if (second.time_enabled > elapsed + elapsed / 4 + 20000000)
		rule_fail("time_enabled",
			  str("at most the %" PRIu64 " ns that have passed", elapsed),
			  str("%" PRIu64 " ns", second.time_enabled));
}

static void independent(const struct pmu *pmu)
{
	struct probe probe = pinned_probe(pmu), neighbour = probe;
	struct reading before, after;
	int fd = start(&probe, &before);

	neighbour.attr.pinned = 0;
	/* Several times, because a context switch restarts every counter and hides the harm. */
	for (int round = 0; round < 3; round++) {
		int other = open_or_skip(&neighbour);

		counter_enable(other);
		counter_reset(other);
		counter_disable(other);
		after = pinned_read(&probe, fd);
		if (after.count < before.count) {
			rule_fail("an event while another starts and stops",
				  "its count never falls", change_text(before.count, after.count));
			return;
		}
		before = work_on(&probe, fd, after);
		if (!expect_progress(&probe, after, before, "an event after another is stopped"))
			return;
		probe_close(other);
	}
}

static const struct rule rules[] = {
	{
		.id = "counts",
		.says = "Cycles, and instructions if advertised, count a busy task on the PMU's "
			"CPUs.",
		.source = "commit 61d038627343 (arm_pmu: fix event CPU filtering)",
		.fix = "Check the filter, the per-CPU enable, and that firmware leaves the "
		       "counters on.",
		.applies = counts_our_work,
		.needs = LIVE_KERNEL,
		.check = counts,
	},
	{
		.id = "enable-disable",
		.says = "An event counts only while it is enabled, and keeps its count in between.",
		.source = MAN_PAGE ": PERF_EVENT_IOC_ENABLE",
		.fix = "Take a new baseline in start(), and leave event->count alone.",
		.applies = is_countable,
		.needs = LIVE_KERNEL,
		.check = enable_disable,
	},
	{
		.id = "stop-keeps-count",
		.says = "What was counted since the last read is kept when the event stops.",
		.source = "include/linux/perf_event.h: PERF_EF_UPDATE",
		.fix = "Update the count in del(), by calling stop() with PERF_EF_UPDATE.",
		.applies = counts_our_work,
		.needs = LIVE_KERNEL,
		.check = stop_keeps_count,
	},
	{
		.id = "reset",
		.says = "A reset clears the count and nothing else.",
		.source = MAN_PAGE ": PERF_EVENT_IOC_RESET",
		.fix = "Add differences to event->count; never set it from the hardware.",
		.applies = is_countable,
		.needs = LIVE_KERNEL,
		.check = reset,
	},
	{
		.id = "never-backwards",
		.says = "A count never falls, and never leaps beyond what the hardware could "
			"count.",
		.source = "commit b4ac18eead28 (hv-24x7: inconsistent values)",
		.fix = "Mask the difference to the counter's width, and add it to event->count.",
		.applies = only_rises,
		.needs = LIVE_KERNEL,
		.check = never_backwards,
	},
	{
		.id = "times",
		.says = "Time enabled follows the clock, and a pinned event runs for all of it.",
		.source = MAN_PAGE ": PERF_FORMAT_TOTAL_TIME_RUNNING",
		.fix = "Tools scale counts by these times; look at the core's accounting, and at "
		       "add().",
		.applies = is_countable,
		.needs = LIVE_KERNEL,
		.check = times,
	},
	{
		.id = "multiplexing",
		.says = "With more events than counters, each gets a turn.",
		.source = "kernel/events/core.c: perf_rotate_context",
		.fix = "Return -EAGAIN from add() when full, and free the counter in del().",
		.applies = has_limited_counters,
		.needs = LIVE_KERNEL,
		.check = check_multiplexing,
	},
	{
		.id = "independent",
		.says = "Starting, resetting and closing one event does not disturb another.",
		.source = MAN_PAGE,
		.fix = "Start and stop only the event's own counter, not a register that all "
		       "share.",
		.applies = only_rises,
		.needs = LIVE_KERNEL,
		.check = independent,
	},
	{
		.id = "exclude-bits",
		.says = "exclude_user and exclude_kernel leave out that mode's work.",
		.source = MAN_PAGE ": exclude_user, exclude_kernel",
		.fix = "Program the privilege filter, or refuse the bits with "
		       "PERF_PMU_CAP_NO_EXCLUDE.",
		.applies = counts_our_work,
		.needs = KERNEL_ACCESS,
		.check = check_exclude_bits,
	},
	{
		.id = "instructions",
		.says = "A known loop counts its instructions: exactly if most runs agree, else "
			"within 1%.",
		.source = "include/uapi/linux/perf_event.h: PERF_COUNT_HW_INSTRUCTIONS",
		.fix = "Check the event's number, and the arithmetic of the driver's update.",
		.applies = offers_instructions,
		.needs = LIVE_KERNEL,
		.check = check_instructions,
	},
};

SUITE_MAIN("counting", "a PMU that counts", rules)
