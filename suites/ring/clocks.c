// SPDX-License-Identifier: GPL-2.0
/* A sample's time is on the clock that was asked for. */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "engine/changes.h"
#include "probes/await.h"

#define CLOCK(name, ...) { "CLOCK_" #name, CLOCK_##name, __VA_ARGS__ }

static const struct clock {
	const char *name;
	clockid_t id;
	bool is_nmi_safe;
} clocks[] = {
	CLOCK(MONOTONIC, true), CLOCK(MONOTONIC_RAW, true), CLOCK(REALTIME, false),
	CLOCK(BOOTTIME, false), CLOCK(TAI, false),
};

static int64_t now_ns(clockid_t id)
{
	struct timespec now;

	clock_gettime(id, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* How far a sample's time is outside our own readings around it. */
static int64_t error_ns(struct probe probe, const struct clock *clock)
{
	int64_t before = now_ns(clock->id), after, time;
	struct sample sample;
	struct ring *ring;
	int fd;

	probe.attr.use_clockid = 1;
	probe.attr.clockid = clock->id;
	probe.attr.sample_type = PERF_SAMPLE_TIME;
	fd = open_with_feature(&probe, CHOSEN_CLOCKS);
	ring = ring_map(fd);
	counter_enable(fd);
	require_sample(&probe, fd, ring, &sample, clock->name);
	after = now_ns(clock->id);
	ring_unmap(ring);
	probe_close(fd);
	time = (int64_t)sample.time;
	return time < before ? before - time : time > after ? time - after : 0;
}

static void check_clocks(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	char offsets[64];

	if (!read_setting("/proc/self/timens_offsets", offsets, sizeof(offsets)) &&
	    strpbrk(offsets, "123456789"))
		rule_skip(
			"our clocks are shifted, and a sample's are not; leave the time namespace");
	keep_pmu_set_up(pmu);
	for_each(clock, clocks, COUNT_OF(clocks)) {
		int64_t error = INT64_MAX;

		if (is_core_pmu(pmu) && !clock->is_nmi_safe)
			continue;
		for (int try = 0; try < ATTEMPTS_WHEN_DISTURBED && error > SAMPLE_CLOCK_SLACK_NS;
		     try++)
			error = error_ns(probe, clock);
		expect_at_most(clock->name, error, SAMPLE_CLOCK_SLACK_NS,
			       .expected = "a sample's time is on that clock",
			       .seen = str("it is off by %" PRId64 " ns", error));
	}
}

RULE({
	.id = "clocks",
	.says = "With use_clockid, a sample's time lies between readings of that clock "
		"before and after it.",
	.source = "perf_event_open(2): clockid",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_event_set_clock().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_clocks,
});
