// SPDX-License-Identifier: GPL-2.0
/* The distance between samples, and what each one holds. */
#include <inttypes.h>
#include <unistd.h>

#include "probes/control.h"
#include "workloads/workload.h"

FILE_ORDER(2);

#define MAN_PAGE "perf_event_open(2)"
#define WANTED_SAMPLES 12
#define MAX_SAMPLES 256
/* Rounds between two reads of the count, whose system call would otherwise draw the samples. */
#define LONGEST_SPIN (1 << 22)

#define SAMPLE_TYPE                                                                               \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_CPU | \
	 PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ)

struct profile {
	struct probe probe;
	uint64_t id, count;
	struct sample samples[MAX_SAMPLES];
	size_t nr_samples;
};

static void collect(struct profile *profile, struct ring *ring)
{
	while (profile->nr_samples < MAX_SAMPLES &&
	       ring_next_sample(ring, &profile->probe.attr, &profile->samples[profile->nr_samples]))
		profile->nr_samples++;
}

/* Spins until there are enough samples, or the count is far past where they were due. */
static struct profile *take_profile(const struct probe *control, int attempt)
{
	struct profile *profile = rule_alloc(sizeof(*profile));
	uint64_t period = control->attr.sample_period << attempt;
	struct wait wait = { .timeout = TIMEOUT_PROFILE };
	struct ring *ring;
	int fd;

	profile->probe = *control;
	profile->probe.attr.sample_period = period;
	profile->probe.attr.sample_type = SAMPLE_TYPE;
	fd = open_control(&profile->probe);
	ring = ring_map(fd);
	profile->id = counter_id(fd);
	counter_enable(fd);
	while (profile->nr_samples < WANTED_SAMPLES &&
	       profile->count < MAX_PERIODS_PER_SAMPLE * WANTED_SAMPLES * period &&
	       wait_step(&wait)) {
		rule_progress();
		spin(period < LONGEST_SPIN ? period : LONGEST_SPIN);
		collect(profile, ring);
		profile->count = pinned_read(&profile->probe, fd).count;
	}
	counter_disable(fd);
	collect(profile, ring);
	profile->count = pinned_read(&profile->probe, fd).count;
	ring_unmap(ring);
	probe_close(fd);
	return profile;
}

static uint64_t period_of(const struct profile *profile)
{
	return profile->probe.attr.sample_period;
}

/* Hands each attempt's profile to @judge, until it finds no fault. Returns the last fault. */
static const char *judge_profiles(const struct pmu *pmu, int attempts,
				  const char *(*judge)(const struct profile *))
{
	struct probe control = working_event(pmu, THAT_SAMPLES);
	const char *fault = "";

	for (int attempt = 0; attempt < attempts && fault; attempt++)
		fault = judge(take_profile(&control, attempt));
	return fault;
}

/* A late start can hide extra samples from a count that begins at 0, but not from each other. */
static void expect_apart(const struct profile *profile)
{
	for_each(last, profile->samples, profile->nr_samples) {
		for_each(first, profile->samples, last - profile->samples) {
			/* The first may be late by almost a period. */
			uint64_t least = (last - first - 1) * period_of(profile);
			uint64_t span = last->reading.count - first->reading.count;

			require_at_least("the number of samples", span,
					 least - least / PERIOD_PART + 1,
					 .expected = "at most one for each period",
					 .seen = str("%td within a count of %" PRIu64
						     ", at a period of %" PRIu64,
						     last - first + 1, span, period_of(profile)));
		}
	}
}

/* Where the software clock moves only at a tick, its timer seems to fire early. */
static void need_fine_clock(const struct profile *profile)
{
	if (is_core_pmu(profile->probe.pmu))
		return;
	for (size_t i = 1; i < profile->nr_samples; i++)
		if (profile->samples[i].reading.count == profile->samples[i - 1].reading.count)
			rule_skip("the kernel's clock stands still from one sample to the next; "
				  "it needs a finer sched_clock()");
}

/*
 * A busy host or a masked interrupt only ever makes a sample late. So one early sample proves the
 * period too short, while one punctual sample, well into the run, proves it not too long.
 */
static const char *misses_period(const struct profile *profile)
{
	const char *fault = str("only %zu samples", profile->nr_samples);
	bool punctual = false;

	need_fine_clock(profile);
	for (size_t number = 1; number <= profile->nr_samples; number++) {
		uint64_t count = profile->samples[number - 1].reading.count;
		uint64_t due = number * period_of(profile);

		fault = str("sample %zu came at a count of %" PRIu64 ", and was due at %" PRIu64,
			    number, count, due);
		require_measured("count-at-sample", "the number of samples", count,
				 due - due / PERIOD_PART, UINT64_MAX,
				 .expected = "at most one for each period", .seen = fault);
		punctual |= number > WANTED_SAMPLES / 2 && count <= due + due / PERIOD_PART;
	}
	/* The software clock may be too coarse for this. */
	if (is_core_pmu(profile->probe.pmu))
		expect_apart(profile);
	return punctual ? NULL : fault;
}

static void period(const struct pmu *pmu)
{
	const char *fault = judge_profiles(pmu, ATTEMPTS_AT_PERIOD, misses_period);

	/* Each open by another user restarts our event, which can lose an overflow that is pending.
	 */
	expect_that(!fault, "the number of samples", "one for each period", fault,
		    .leniency = if_held(find_holders(pmu, ANY_INTERFERENCE)));
}

RULE({
	.id = "period",
	.says = "Samples come one period apart.",
	.source = MAN_PAGE ": sample_period",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Check how the handler reloads the counter from period_left.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = period,
});

/*
 * Some kernels add to a late sample of a timer the periods that it missed. The count must bear out
 * all the periods that the samples have @claimed so far.
 */
static bool makes_up_for_missed(const struct profile *profile, const struct sample *sample,
				uint64_t claimed)
{
	uint64_t period = period_of(profile);

	return is_software_pmu(profile->probe.pmu) && sample->period > period &&
	       sample->period % period == 0 &&
	       claimed <= (sample->reading.count + period / PERIOD_PART) / period;
}

static const char *check_records(const struct profile *profile)
{
	uint64_t claimed = 0;

	for (size_t i = 0; i < profile->nr_samples; i++) {
		const struct sample *sample = &profile->samples[i],
				    *earlier = &profile->samples[i ? i - 1 : 0];

		require_equal("a sample's pid", getpid(), sample->pid);
		require_equal("a sample's tid", getpid(), sample->tid);
		require_equal("a sample's id", profile->id, sample->id);
		require_equal("a sample's CPU", profile->probe.cpu, sample->cpu);
		claimed += sample->period / period_of(profile);
		if (!makes_up_for_missed(profile, sample, claimed))
			require_equal("a sample's period", period_of(profile), sample->period);
		expect_at_least(
			"a sample's time", sample->time, earlier->time ?: 1,
			.expected = "it rises from sample to sample",
			.seen = str("%" PRIu64 " after %" PRIu64, sample->time, earlier->time));
		expect_within("a sample's count", sample->reading.count, earlier->reading.count,
			      profile->count,
			      .expected = "between the last sample's and the final count");
	}
	return profile->nr_samples < 2 ? str("%zu samples", profile->nr_samples) : NULL;
}

static void records(const struct pmu *pmu)
{
	const char *fault = judge_profiles(pmu, ATTEMPTS_AT_ANY_SAMPLE, check_records);

	expect_that(!fault, "samples with these fields", "they arrive, as empty ones do", fault);
}

RULE({
	.id = "records",
	.says = "A sample has the size, task, CPU, id, period, time and count that it "
		"should.",
	.source = "include/uapi/linux/perf_event.h: PERF_RECORD_SAMPLE",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Give perf_sample_data_init() the event's last_period; the core fills in "
	       "the rest.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = records,
});

/* Kernel samples are no evidence: a busy emulator delivers most overflows inside the timer tick. */
static const char *misplaces_samples(const struct profile *profile)
{
	size_t inside = 0, astray = 0;
	uint64_t other = 0;

	for_each(sample, profile->samples, profile->nr_samples) {
		if (is_inside_spin(sample->ip)) {
			inside++;
		} else {
			astray += sample->mode == PERF_RECORD_MISC_USER;
			other = sample->ip;
		}
	}
	if (inside > astray)
		return NULL;
	return str("%zu of %zu are; another is at 0x%" PRIx64, inside, profile->nr_samples, other);
}

static void instruction_pointer(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_SAMPLES);
	const char *fault = "";

	for (int attempt = 0; attempt < ATTEMPTS_AT_ADDRESS && fault; attempt++)
		fault = misplaces_samples(take_profile(&control, attempt % PERIODS_FOR_ADDRESS));
	expect_that(!fault, "the samples' addresses",
		    "most in user mode are in the loop that did the work", fault);
}

RULE({
	.id = "address",
	.says = "Most samples in user mode point into the code that was running.",
	.source = MAN_PAGE ": PERF_SAMPLE_IP",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Pass the interrupted registers to perf_event_overflow().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = instruction_pointer,
});
