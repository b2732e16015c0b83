// SPDX-License-Identifier: GPL-2.0
/* Starting an event sets its counter up, and stopping it stops that counter. */
#include "bench/bench.h"
#include "bench/discover.h"
#include "engine/trace.h"

FILE_ORDER(2);

#define HASH_FACTOR 0x100000001b3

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

/* A hash of the window, without the values of its counters. */
static uint64_t settings_of(const struct tested_events *tested)
{
	uint64_t hash = 0;

	for (size_t offset = 0; offset < tested->registers.size; offset += sizeof(uint32_t)) {
		uint32_t word = register_read(tested->registers, offset);

		for_each(counter, tested->counters, word ? tested->size : 0)
			if (offset == counter->low ||
			    (counter->width > counter->low_bits && offset == counter->high))
				word = 0;
		hash = (hash ^ word) * HASH_FACTOR;
	}
	return hash;
}

struct setting {
	const struct probe *probe;
	const struct hardware_counter *counter;
	uint64_t hash;
};

/* This much needs no manual: on one counter, two events cannot be set up alike. */
static bool expect_different(const struct setting *one, const struct setting *other)
{
	if (one->counter == other->counter)
		expect_that(one->hash != other->hash, event_text(one->probe),
			    str("registers that tell it from %s", event_text(other->probe)),
			    "the same ones", .warns = !is_described(one->counter));
	return one->counter == other->counter;
}

static void program_each_event(const struct bench *bench)
{
	const struct tested_events *tested = bench->tested;
	struct setting *settings = rule_alloc((tested->nr_candidates + 1) * sizeof(*settings));
	size_t count = 0;
	bool has_compared = false;

	for_each(probe, tested->candidates, tested->nr_candidates) {
		struct setting now = { .probe = probe };
		int fd;

		trace_restart();
		fd = try_to_run(probe);
		now.counter = fd < 0 ? NULL : counter_of(tested, fd);
		if (now.counter) {
			expect_started(now.counter, probe);
			now.hash = settings_of(tested);
			for_each(before, settings, count)
				has_compared |= expect_different(&now, before);
			counter_disable(fd);
			expect_stopped(now.counter, probe);
			settings[count++] = now;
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
