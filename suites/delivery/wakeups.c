// SPDX-License-Identifier: GPL-2.0
/* When poll() returns. */
#include "scenario/fixed.h"

FILE_ORDER(2);

/* Well over the faults that our own first steps take. */
#define SAMPLES_APART 32
/* A header and an identifier. */
#define SAMPLE_BYTES 16

/* A throttled event writes other records too, which only the watermark counts. */
static void expect_wakeup(const struct probe *probe, const char *offender)
{
	int fd = open_control(probe);
	struct ring *ring = ring_map(fd);
	uint64_t samples = 0, progress = 0;
	struct wait wait = { TIMEOUT_SAMPLE, .probe = probe, .ring = ring };
	bool woke = false;

	counter_enable(fd);
	while (progress < SAMPLES_APART && wait_step(&wait)) {
		require_that(!woke, offender, str("a wake-up after %d samples", SAMPLES_APART),
			     str("one after %d", (int)progress));
		woke = counter_is_readable(fd, 0);
		samples += ring_drain(ring);
		progress = probe->attr.watermark ? ring->position / SAMPLE_BYTES : samples;
	}
	pinned_read(probe, fd);
	counter_disable(fd);
	require_that(woke || counter_is_readable(fd, WAKEUP_TIMEOUT_MS), offender,
		     str("a wake-up after %d samples", SAMPLES_APART),
		     str("none after %d", (int)progress));
	ring_unmap(ring);
	probe_close(fd);
}

static void check_wakeups(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);

	probe.attr.sample_type = PERF_SAMPLE_IDENTIFIER;
	probe.attr.wakeup_events = SAMPLES_APART;
	expect_wakeup(&probe, "wakeup_events");
	probe.attr.watermark = 1;
	probe.attr.wakeup_watermark = SAMPLES_APART * SAMPLE_BYTES - 1;
	expect_wakeup(&probe, "wakeup_watermark");
}

RULE({
	.id = "wakeups",
	.says = "poll() returns after wakeup_events samples, or wakeup_watermark bytes, "
		"and no sooner.",
	.source = "perf_event_open(2): wakeup_events, wakeup_watermark",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_output_sample() and perf_output_begin().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_wakeups,
});

#define POLLED "open 1 counter task=1 cpu=first inherit; mmap 1 1; "
#define ORPHAN POLLED "fork 1 2; exit 1; "

static void check_hang_up(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	expect_steps("an event whose task lives", POLLED "poll 1");
	expect_steps("an event whose task's child lives", ORPHAN "poll 1");
	expect_steps("an event whose tasks have all exited", ORPHAN "exit 2; poll 1");
}

RULE({
	.id = "hang-up",
	.says = "poll() reports POLLHUP once an event's task and its children have "
		"exited, and no sooner.",
	.source = "perf_event_open(2): overflow handling",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at is_event_hup().",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_hang_up,
});
