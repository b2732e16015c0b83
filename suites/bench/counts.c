// SPDX-License-Identifier: GPL-2.0
/* No count is lost or invented. */
#include "counts.h"

#include "bench/interrupt.h"
#include "engine/trace.h"
#include "probes/affinity.h"
#include "workloads/workload.h"

FILE_ORDER(3);

#define WORD_BITS 32

static uint64_t three_quarters(int width)
{
	return 3ULL << (width - 2);
}

/* A driver may count its wraps in the handler, and so lack a turn until that has run. */
static void interrupt_if_behind(const struct bench_event *event)
{
	const struct counter_block *block = event->counter->block;
	struct interrupts interrupts;

	if (!block->interrupt || pinned_read(&event->probe, event->fd).count == event->expected)
		return;
	interrupts = find_interrupts(block->interrupt);
	fill_field(event->counter, block->overflow);
	raise_interrupts(&interrupts);
	pin_to_cpu(event->probe.cpu);
}

static void wrap(struct bench_event *event, int width)
{
	for (int step = 0; step < 3; step++) {
		uint64_t before = counter_value(event->counter);

		happen(event, three_quarters(width));
		if (counter_value(event->counter) < before)
			interrupt_if_behind(event);
		expect_count(event, str("past %d bits", step ? width : width - 1));
	}
}

static void check_wraps(const struct pmu *pmu)
{
	struct bench *bench = full_bench(pmu);

	if (!is_described(bench->events->counter)) {
		rule_note("lib/drivers/ does not describe these counters; the driver may count on "
			  "an interrupt at each wrap, so a loss only warns");
		rule_only_warn();
	}
	for_each_running(event, bench) {
		int width = event->counter->width;

		if (width > WORD_BITS)
			wrap(event, WORD_BITS);
		/* Beyond 56 bits, a counter takes years. */
		if (!event->counter->block->never_wraps && width <= 56) {
			wrap(event, width);
		} else {
			happen(event, three_quarters(width - 1));
			expect_count(event, "after a step of most of its bits");
		}
	}
}

RULE({
	.id = "wraps",
	.says = "No count is lost or invented when a counter passes 32 bits, or wraps.",
	.source = "include/linux/perf_event.h: read",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Read all of the counter, and take the difference modulo its width.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_wraps,
});

static void check_restarts(const struct pmu *pmu)
{
	struct bench *bench = full_bench(pmu);

	for (int round = 0; round < 2; round++) {
		all_happen(bench, 3000);
		bench_stop_all(bench);
		expect_counts(bench, "with counts unread at a stop");
		follow_counters(bench, "while it is stopped");
		bench_start_all(bench);
		follow_counters(bench, "after a restart");
	}
}

RULE({
	.id = "restarts",
	.says = "No count is lost or invented when events are stopped and started again.",
	.source = "include/linux/perf_event.h: PERF_EF_UPDATE, PERF_EF_RELOAD",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Read the counter in stop(), and make prev_count agree with it in "
	       "start().",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_restarts,
});

static void need_two_counters(const struct bench *bench)
{
	if (bench->tested->size < 2)
		rule_skip("two events never run at once on this PMU");
}

static void check_stop_spares_others(const struct pmu *pmu)
{
	struct bench *bench = full_bench(pmu);

	need_two_counters(bench);
	for (struct bench_event *last = &bench->events[bench->nr_events - 1]; last > bench->events;
	     last--) {
		all_happen(bench, 2000);
		bench_stop(last);
		expect_count(last, "after its own stop");
		follow_counters(bench, "after another event's stop");
	}
}

RULE({
	.id = "stop-spares-others",
	.says = "Stopping one event leaves the others counting.",
	.source = "include/linux/perf_event.h: stop, pmu_disable",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Change only the event's own bits of a shared control register.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_stop_spares_others,
});

static void check_start_spares_others(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct bench *bench = bench_set_up(&control, UNLIKE_EVENTS);

	need_two_counters(bench);
	/* The perf core would stop and restart a flexible event, which hides the damage. */
	bench_start(bench_open(bench, 0, true));
	all_happen(bench, 5000);
	expect_counts(bench, "alone");
	all_happen(bench, 1000);
	bench_start(bench_open(bench, 1, false));
	follow_counters(bench, "after another event's start");
}

RULE({
	.id = "start-spares-others",
	.says = "Starting one event leaves the others' counts as they were.",
	.source = "include/linux/perf_event.h: start",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Reset only the event's own counter, or take its value as prev_count.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_start_spares_others,
});

static unsigned int poll_ms(const struct counter_block *block)
{
	if (block->interrupt || block->width > WORD_BITS)
		return 0;
	return block->poll_ms ?: LONGEST_POLL_MS;
}

bool must_be_polled(const struct pmu *pmu)
{
	for_each_block(block, pmu)
		if (poll_ms(block))
			return is_on_bench(pmu);
	return false;
}

/* Two of these with no poll in between lose a whole turn. Returns how soon one is due. */
static unsigned int nearly_wrap(struct bench *bench)
{
	unsigned int due_ms = 0;

	for_each_running(event, bench) {
		if (!poll_ms(event->counter->block))
			continue;
		due_ms = poll_ms(event->counter->block) + POLL_SLACK_MS;
		happen(event, three_quarters(event->counter->width));
	}
	return due_ms;
}

/* We share the driver's CPU, so our sleep cannot end before a poll that is due has run. */
static void await_poll(unsigned int due_ms)
{
	sleep_us(due_ms * 1000);
	trace_add(STEP_SLEEP, due_ms, 0, 0);
}

static void check_polls(const struct pmu *pmu)
{
	struct bench *bench = full_bench(pmu);
	struct bench_event *last = &bench->events[bench->nr_events - 1];
	unsigned int due_ms = nearly_wrap(bench);

	if (!due_ms)
		rule_skip("no event that runs has a counter which needs polling");
	await_poll(due_ms);
	nearly_wrap(bench);
	if (last > bench->events)
		bench_stop(last);
	expect_count(last, "after the first poll");
	await_poll(due_ms);
	nearly_wrap(bench);
	expect_counts(bench, "after the second poll");
}

RULE({
	.id = "polls",
	.says = "A counter of 32 bits or fewer that has no interrupt is read before it "
		"can wrap.",
	.source = "include/linux/perf_event.h: read",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Keep an hrtimer running while any event is active.",
	.applies = must_be_polled,
	.needs = PLAYS_REGISTERS,
	.check = check_polls,
});
