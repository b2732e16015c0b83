// SPDX-License-Identifier: GPL-2.0
/* The ioctls that steer counting and sampling. */
#include <inttypes.h>
#include <sys/ioctl.h>

#include "probes/await.h"
#include "workloads/workload.h"

#define ENDLESS_PERIOD (1ULL << 40)
#define LONGER 4
#define SAMPLES_APART 4
#define LIMIT 3
/* More than our own first steps take at once. */
#define FAULTS_APART 32

static void check_group_flag(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL), member = probe;
	int leader, sibling;

	need_two_counters(&probe);
	member.attr.pinned = 0;
	member.group = leader = open_control(&probe);
	sibling = open_control(&member);
	counter_steer(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
	require_counting(&probe, leader, "the leader of a group that is enabled");
	require_that(runs_within(sibling, TIMEOUT_SAMPLE), "a member of a group that is enabled",
		     "it runs", "it does not");
	/* Any member stands for its group. */
	counter_steer(sibling, PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
	require_still(&probe, leader, "the leader of a group that is disabled");
	counter_steer(leader, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
	require_equal("a member's count, after its group is reset", 0, counter_read(sibling).count);
	counter_enable(leader);
	require_still(&member, sibling, "a disabled member, when only its leader is enabled");
}

RULE({
	.id = "group-flag",
	.says = "With PERF_IOC_FLAG_GROUP, an enable, disable or reset is for the whole "
		"group; without, for one event.",
	.source = "perf_event_open(2): PERF_IOC_FLAG_GROUP",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_event_for_each().",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_group_flag,
});

/* Starts @probe with one period, and gives it another. */
static int change_period(struct probe probe, uint64_t from, uint64_t to, struct ring **ring)
{
	int fd;

	probe.attr.sample_period = from;
	fd = open_control(&probe);
	*ring = ring_map(fd);
	counter_enable(fd);
	counter_steer(fd, PERF_EVENT_IOC_PERIOD, (uintptr_t)&to);
	ring_drain(*ring);
	return fd;
}

static void check_period(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	uint64_t usual = probe.attr.sample_period, period = LONGER * usual, least, span;
	struct sample first, last;
	struct ring *ring;
	int fd;

	probe.attr.sample_type = PERF_SAMPLE_READ;
	fd = change_period(probe, ENDLESS_PERIOD, usual, &ring);
	require_sample(&probe, fd, ring, &first, "a period that is cut short");
	ring_unmap(ring);
	probe_close(fd);
	fd = change_period(probe, usual, period, &ring);
	require_sample(&probe, fd, ring, &first, "a period that is made longer");
	for (int i = 0; i < SAMPLES_APART; i++)
		require_sample(&probe, fd, ring, &last, "a period that is made longer");
	/* The first may be late by almost a period. */
	least = (SAMPLES_APART - 1) * (period - period / PERIOD_PART);
	span = last.reading.count - first.reading.count;
	expect_measured("count-between-samples", "a period that is made longer", span, least,
			UINT64_MAX,
			.expected = str("%d periods of %" PRIu64, SAMPLES_APART, period),
			.seen = str("a count of %" PRIu64, span));
}

RULE({
	.id = "period",
	.says = "A new period takes effect on a running event, at once.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_PERIOD",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Reload the counter from period_left in start(), when it has "
	       "PERF_EF_RELOAD.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_period,
});

/* Returns how many samples came before the event stood still. */
static size_t run_out(const struct probe *probe, int fd, struct ring *ring)
{
	struct wait wait = { .timeout.steps = TIMEOUT_SAMPLE.steps, .ring = ring };
	size_t samples = 0;

	while (samples <= LIMIT && wait_step(&wait)) {
		bool awaits_tick = ring->is_throttled && samples < LIMIT;
		bool counts = counts_within(probe, fd, TIMEOUT_STILL);
		size_t new_ones = ring_drain(ring);

		samples += new_ones;
		/* A software event stops only at a later interrupt, or when its task sleeps. */
		if (new_ones)
			sleep_us(LIMIT_NAP_US);
		else if (!counts && !awaits_tick)
			break;
	}
	return samples;
}

static void check_refresh(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	/* An overflow that skids into an excluded kernel leaves no sample. */
	size_t least = is_core_pmu(pmu) && probe.attr.exclude_kernel ? 0 : LIMIT;
	struct ring *ring;
	int fd;

	if (is_software_pmu(pmu))
		probe.attr.sample_period = FAULTS_APART;
	fd = open_control(&probe);
	ring = ring_map(fd);
	for (int round = 0; round < 2; round++) {
		const char *offender =
			round ? "an event that is refreshed again" : "a refreshed event";
		size_t samples;

		counter_steer(fd, PERF_EVENT_IOC_REFRESH, LIMIT);
		samples = run_out(&probe, fd, ring);
		require_measured("samples", offender, samples, least, LIMIT,
				 .expected = str("it stops after %d samples", LIMIT),
				 .seen = str("it gave %zu", samples));
		require_still(&probe, fd, offender);
	}
}

RULE({
	.id = "refresh",
	.says = "A refreshed event stops after that many overflows, and can be refreshed "
		"again.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_REFRESH",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Stop the counter when perf_event_overflow() says so, and let start() "
	       "undo that.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_refresh,
});

static void check_refused_ioctls(const struct pmu *pmu)
{
	struct probe counting = working_event(pmu, THAT_COUNTS | AT_WILL),
		     sampling = working_event(pmu, THAT_SAMPLES | AT_WILL);
	int counter = open_control(&counting), sampler = open_control(&sampling);
	uint64_t period = CONTROL_PERIOD, none = 0, negative = 1ULL << 63;

	expect_errno("an unknown request", ioctl(counter, _IO('$', 0xff), 0), ENOTTY);
	expect_errno("PERIOD, for an event that does not sample",
		     ioctl(counter, PERF_EVENT_IOC_PERIOD, &period), EINVAL);
	expect_errno("REFRESH, for an event that does not sample",
		     ioctl(counter, PERF_EVENT_IOC_REFRESH, 1), EINVAL);
	expect_errno("a PERIOD of 0", ioctl(sampler, PERF_EVENT_IOC_PERIOD, &none), EINVAL);
	expect_errno("a PERIOD with its top bit set",
		     ioctl(sampler, PERF_EVENT_IOC_PERIOD, &negative), EINVAL);
	expect_errno("SET_OUTPUT, to no event",
		     ioctl(sampler, PERF_EVENT_IOC_SET_OUTPUT, INT32_MAX), EBADF);
	expect_errno("SET_OUTPUT, to an event with no ring",
		     ioctl(sampler, PERF_EVENT_IOC_SET_OUTPUT, counter), EINVAL);
	expect_errno("SET_FILTER, on a PMU with no filters",
		     ioctl(counter, PERF_EVENT_IOC_SET_FILTER, "x"), EINVAL);
}

RULE({
	.id = "refused-ioctls",
	.says = "An ioctl that makes no sense for its event is refused.",
	.source = "perf_event_open(2): perf_event ioctl calls",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at _perf_ioctl().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_refused_ioctls,
});
