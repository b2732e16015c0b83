// SPDX-License-Identifier: GPL-2.0
/* The kernel chooses and limits how often samples come. */
#include <inttypes.h>

#include "engine/changes.h"
#include "engine/sample_rate.h"
#include "probes/await.h"

#define MAX_PERCENT "/proc/sys/kernel/perf_cpu_time_max_percent"
#define FREQUENCY 1000
#define NS_PER_S 1000000000ULL
#define SAMPLES_TO_TIME 8

/* A busy host only ever makes samples rarer. A software clock's period is its interval. */
static uint64_t settled_interval_ns(const struct probe *probe)
{
	int fd = open_control(probe);
	int wanted = is_core_pmu(probe->pmu) ? SAMPLES_TO_SETTLE + SAMPLES_TO_TIME : 2;
	struct ring *ring = ring_map(fd);
	struct sample first = { 0 }, last = { 0 };

	counter_enable(fd);
	for (int taken = 1; taken <= wanted; taken++) {
		struct sample *sample = taken == SAMPLES_TO_SETTLE ? &first : &last;

		require_that(wait_until(ring_next_sample(ring, &probe->attr, sample),
					TIMEOUT_SAMPLE_BY_FREQUENCY, .ring = ring),
			     "an event with a frequency", "samples keep coming",
			     str("only %d did", taken - 1));
	}
	ring_unmap(ring);
	probe_close(fd);
	return is_core_pmu(probe->pmu) ? (last.time - first.time) / SAMPLES_TO_TIME : last.period;
}

/* The kernel may lower the limit at any sample, and another run of ours may put it back. */
static int usable_limit(void)
{
	int limit = max_sample_rate();

	if (limit < 2)
		rule_skip(MAX_SAMPLE_RATE " cannot be read, or allows no samples");
	return limit;
}

static void check_frequency(const struct pmu *pmu)
{
	/* On the software PMU too, only a clock can keep to a frequency. */
	struct probe probe = working_event(pmu, THAT_SAMPLES);
	int limit = usable_limit(), error;
	uint64_t least = 1, interval = 0;

	probe.attr.freq = 1;
	probe.attr.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD;
	probe.attr.sample_freq = (uint64_t)limit + 1;
	error = probe_errno(&probe);
	if (usable_limit() <= limit)
		expect_open(probe_text(&probe), EINVAL, error);
	for (int attempt = 0; attempt < ATTEMPTS_AT_FREQUENCY && interval < least; attempt++) {
		limit = usable_limit();
		probe.attr.sample_freq = limit / 2 < FREQUENCY ? limit / 2 : FREQUENCY;
		least = NS_PER_S / probe.attr.sample_freq / FREQUENCY_FACTOR;
		interval = settled_interval_ns(&probe);
	}
	expect_measured("ns-between-samples", "an event with a frequency", interval, least,
			UINT64_MAX,
			.expected = str("about %d samples a second", (int)probe.attr.sample_freq),
			.seen = str("one each %" PRIu64 " ns", interval));
}

RULE({
	.id = "frequency",
	.says = "An event with a frequency settles to no more than about that rate, and "
		"one above the limit is refused.",
	.source = "perf_event_open(2): sample_freq",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Reload the counter from hw.sample_period, which the core adjusts.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_frequency,
});

/* The kernel takes a new rate only while it may lower that by itself. */
static void lower_highest_rate(void)
{
	int error = change_setting(MAX_PERCENT, "99") ?: change_setting(MAX_SAMPLE_RATE, "100");

	if (error)
		rule_skip(MAX_SAMPLE_RATE " cannot be changed (%s); run as root",
			  errno_name(error));
}

static void check_throttling(const struct pmu *pmu)
{
	static const struct step {
		const char *offender, *expected;
		uint32_t type;
	} steps[] = {
		{ "an event that samples too often", "PERF_RECORD_THROTTLE", PERF_RECORD_THROTTLE },
		{ "a throttled event", "PERF_RECORD_UNTHROTTLE", PERF_RECORD_UNTHROTTLE },
		{ "an event that is no longer throttled", "a sample", PERF_RECORD_SAMPLE },
	};
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	int fd = open_control(&probe);
	struct ring *ring = ring_map(fd);

	lower_highest_rate();
	counter_enable(fd);
	for (size_t i = 0; i < 2 * COUNT_OF(steps); i++) {
		const struct step *step = &steps[i % COUNT_OF(steps)];

		if (!expect_that(wait_until(ring_next_of(ring, step->type), TIMEOUT_SAMPLE),
				 step->offender, step->expected, "none comes"))
			break;
	}
	/* One slow interrupt while the settings are being restored would lower the rate for good.
	 */
	counter_disable(fd);
}

RULE({
	.id = "throttling",
	.says = "An event that samples too often is throttled, with a record, and goes on "
		"at the next tick.",
	.source = "perf_event_open(2): PERF_RECORD_THROTTLE",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Let start() restart a counter that the overflow handler stopped.",
	.applies = has_core_counters,
	.needs = DISRUPTIVE,
	.check = check_throttling,
});
