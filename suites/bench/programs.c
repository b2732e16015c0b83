// SPDX-License-Identifier: GPL-2.0
/* Starting an event sets its counter up, and stopping it stops that counter. */
#include <string.h>

#include "bench/bench.h"
#include "bench/discover.h"
#include "engine/trace.h"

FILE_ORDER(2);

static void expect_started(const struct hardware_counter *counter, const struct probe *probe)
{
	uint32_t code = field_value(counter, counter->block->code), due = code_for(counter, probe);

	if (!is_described(counter))
		return;
	end_unless(expect_hex(event_text(probe), due, code,
			      .expected = str("its counter has the code %#x", due),
			      .seen = str("it has %#x", code)));
	/* Where the code is the switch, code 0 counts nothing. */
	if (code || counter->block->enable.width <= 1)
		require_that(is_counting(counter), event_text(probe), "its counter is enabled",
			     "it is stopped");
}

static void expect_stopped(const struct hardware_counter *counter, const struct probe *probe)
{
	if (counter->block->enable.width)
		require_that(!is_on(counter, counter->block->enable), event_text(probe),
			     "its counter stops with it", "it runs on");
}

static const struct hardware_counter *counter_of(const struct tested_events *tested, int fd)
{
	for_each(counter, tested->counters, tested->size)
		if (scale_of(fd, counter))
			return counter;
	return NULL;
}

/* The window, without the values of its counters. */
static void copy_settings(const struct tested_events *tested, uint32_t *copy)
{
	for (size_t i = 0; i < tested->registers.size / sizeof(*copy); i++)
		copy[i] = register_read(tested->registers, i * sizeof(*copy));
	for_each(counter, tested->counters, tested->size) {
		copy[counter->low / sizeof(*copy)] = 0;
		if (counter->width > counter->low_bits)
			copy[counter->high / sizeof(*copy)] = 0;
	}
}

struct setting {
	const struct probe *probe;
	const struct hardware_counter *counter;
	uint32_t *words;
};

/* This much needs no manual: on one counter, two events cannot be set up alike. */
static void expect_different(const struct setting *one, const struct setting *other, size_t size)
{
	if (one->counter == other->counter)
		expect_that(memcmp(one->words, other->words, size) != 0, event_text(one->probe),
			    str("registers that tell it from %s", event_text(other->probe)),
			    "the same ones", .warns = !is_described(one->counter));
}

static void program_each_event(const struct bench *bench)
{
	const struct tested_events *tested = bench->tested;
	size_t size = tested->registers.size;
	struct setting now = { .words = rule_alloc(size) }, before = { .words = rule_alloc(size) };
	bool has_compared = false;

	for_each(probe, tested->candidates, tested->nr_candidates) {
		uint32_t *spare = before.words;
		int fd;

		trace_restart();
		fd = try_to_run(probe);
		now.probe = probe;
		now.counter = fd < 0 ? NULL : counter_of(tested, fd);
		if (now.counter) {
			expect_started(now.counter, probe);
			copy_settings(tested, now.words);
			expect_different(&now, &before, size);
			has_compared |= now.counter == before.counter;
			counter_disable(fd);
			expect_stopped(now.counter, probe);
			before = now;
			now.words = spare;
		}
		probe_close(fd);
		soil_counters(bench);
		rule_progress();
	}
	if (!has_compared && !is_described(tested->counters))
		rule_skip("no two listed events use one counter, and lib/drivers/ does not say "
			  "where a counter is set up");
}

static void check_programs(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct bench *bench = bench_set_up(&control, UNLIKE_EVENTS);

	program_each_event(bench);
	bench_fill(bench);
	for_each_running(event, bench)
		expect_started(event->counter, &event->probe);
	bench_stop_all(bench);
	for_each(event, bench->events, bench->nr_events)
		expect_stopped(event->counter, &event->probe);
}

RULE({
	.id = "programs",
	.says = "Starting an event puts its code in a counter and enables it, and "
		"stopping it disables that counter.",
	.source = "include/linux/perf_event.h: start, stop",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Check the control register's offset, shift and mask.",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_programs,
});
