// SPDX-License-Identifier: GPL-2.0
/* The ioctls that steer counting and sampling. */
#include <inttypes.h>
#include <sys/ioctl.h>

#include "scenario/fixed.h"
#include "workloads/workload.h"

#define ENDLESS_PERIOD (1ULL << 40)
#define LONGER 4
#define SAMPLES_APART 4
#define LIMIT 3
/* More than our own first steps take at once. */
#define FAULTS_APART 32

#define ENABLED_GROUP                                                              \
	"open 1 counter task=1 disabled; open 2 counter task=1 group=1 disabled; " \
	"enable 1 whole-group; work 1 3; "
/* Any member stands for its group. */
#define DISABLED_GROUP ENABLED_GROUP "disable 2 whole-group; "
#define COUNTING "open 1 counter task=1 disabled; "

static void check_group_flag(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_COUNTS | AT_WILL);

	need_two_counters(&control);
	begin_steps(control);
	require_steps("the leader of a group that is enabled", ENABLED_GROUP "read 1");
	require_steps("a member of a group that is enabled", ENABLED_GROUP "read 2");
	require_steps("the leader of a group that is disabled",
		      DISABLED_GROUP "read 1; work 1 3; read 1");
	expect_steps("a member's count, after its group is reset",
		     DISABLED_GROUP "reset 1 whole-group; read 2");
	expect_steps("a disabled member, when only its leader is enabled",
		     DISABLED_GROUP "read 2; enable 1; work 1 3; read 2");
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
	counter_set_period(fd, to);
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
		if (new_ones && samples >= LIMIT)
			sleep_us(LIMIT_NAP_US);
		else if (!new_ones && !counts && !awaits_tick)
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
	const char *sampling =
		str(COUNTING "open 2 counter task=1 disabled sample_period=%d", CONTROL_PERIOD);

	begin_steps(working_event(pmu, THAT_SAMPLES | AT_WILL));
	expect_refusal("an unknown request", COUNTING "ioctl 1 unknown", "ENOTTY");
	expect_refusal("PERIOD, for an event that does not sample", COUNTING "period 1 0x100000",
		       "EINVAL");
	expect_refusal("REFRESH, for an event that does not sample", COUNTING "refresh 1 1",
		       "EINVAL");
	expect_refusal("a PERIOD of 0", str("%s; period 2 0", sampling), "EINVAL");
	expect_refusal("a PERIOD with its top bit set",
		       str("%s; period 2 0x8000000000000000", sampling), "EINVAL");
	expect_refusal("SET_OUTPUT, to no event", str("%s; output 2 3", sampling), "EBADF");
	expect_refusal("SET_OUTPUT, to an event with no ring", str("%s; output 2 1", sampling),
		       "EINVAL");
	expect_refusal("SET_FILTER, on a PMU with no filters", COUNTING "filter 1 1", "EINVAL");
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
