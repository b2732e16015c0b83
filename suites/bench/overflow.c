// SPDX-License-Identifier: GPL-2.0
/* A counter overflows, and the driver's interrupt comes. */
#include "bench/interrupt.h"
#include "counts.h"
#include "probes/affinity.h"

/* What a counter gains before its first interrupt is taken. The next is taken later. */
#define LATENCY 0x100
#define OVERFLOWS 2

static uint64_t steps_to_interrupt(const struct hardware_counter *counter, int round)
{
	uint64_t top = top_value(counter->width - counter->block->overflows_halfway);
	uint64_t to_top = (top - (counter_value(counter) & top)) & ~3ULL;

	return counter->block->never_wraps ? to_top : to_top + ((uint64_t)LATENCY << round);
}

static void overflow(struct bench_event *event, const struct interrupts *interrupts, int round)
{
	const struct hardware_counter *counter = event->counter;
	const struct counter_block *block = counter->block;
	const char *offender = str("%s at an overflow", event_text(&event->probe));

	require_that(is_on(counter, block->interrupt_enable), offender, "its interrupt is enabled",
		     "it is masked");
	happen(event, steps_to_interrupt(counter, round));
	fill_field(counter, block->overflow);
	if (block->freezes)
		fill_field(counter, block->run);
	require_that(raise_interrupts(interrupts), offender,
		     str("the driver has a handler called %s, which runs", block->interrupt),
		     interrupts->count ? "its interrupt is disabled" : "there is none");
	pin_to_cpu(event->probe.cpu);
	require_equal(offender, 0, field_value(counter, block->overflow),
		      .expected = "the handler clears the status", .seen = "it is still set");
	require_that(is_counting(counter), offender, "its counter goes on", "it is stopped");
}

/* As if each counter had overflowed just as its last user stopped it. */
static struct bench *bench_with_stale_status(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct bench *bench = bench_set_up(&control, UNLIKE_EVENTS);

	for_each(counter, bench->tested->counters, bench->tested->size)
		fill_field(counter, counter->block->overflow);
	bench_fill(bench);
	return bench;
}

static void check_overflow(const struct pmu *pmu)
{
	struct bench *bench = bench_with_stale_status(pmu);
	int played = 0, narrowest = 64;

	for_each_running(event, bench) {
		const struct counter_block *block = event->counter->block;
		struct interrupts interrupts;

		narrowest = event->counter->width < narrowest ? event->counter->width : narrowest;
		if (!block->interrupt)
			continue;
		interrupts = find_interrupts(block->interrupt);
		all_happen(bench, 1000);
		/* With no read in between, only the handler can keep all of this. */
		for (int round = 0; round < OVERFLOWS; round++)
			overflow(event, &interrupts, round);
		all_happen(bench, 1000);
		expect_count(event, "after two overflows");
		expect_counts(bench, "after another event's overflow");
		rule_measure("overflowed", ++played);
		rule_progress();
	}
	if (!is_described(bench->events->counter))
		rule_skip("only a manual tells where the overflow bits are; describe the counters "
			  "in lib/drivers/");
	if (!played)
		rule_skip(
			"the device has no interrupt; %s",
			must_be_polled(pmu) ?
				"see the rule on polls" :
				str("a counter of %d bits takes a day or more to wrap", narrowest));
}

RULE({
	.id = "overflow",
	.says = "The overflow interrupt is enabled and handled: the count is kept, the "
		"status is cleared, and counting goes on.",
	.source = "include/linux/perf_event.h: read",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "In the handler, clear the status, update the event, and preload the "
	       "counter to half its range.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.may_damage = true,
	.check = check_overflow,
});
