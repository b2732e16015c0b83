// SPDX-License-Identifier: GPL-2.0
#include "bench.h"

#include <inttypes.h>

#include "engine/trace.h"
#include "probes/control.h"

#define LEFT_OVER 0x5a5a5a58
#define LEAST_GAIN 1000
/* No counter's gain is then a small multiple of another's. */
#define GAINS_APART 12

bool is_on_bench(const struct pmu *pmu)
{
	return is_system_pmu(pmu) && has_ram_registers(pmu);
}

void soil_counters(const struct bench *bench)
{
	for_each(counter, bench->tested->counters, bench->tested->size) {
		set_counter_value(counter, LEFT_OVER);
		fill_field(counter, counter->block->code);
	}
}

struct bench *bench_set_up(const struct probe *control, enum event_choice kind)
{
	struct bench *bench = rule_alloc(sizeof(*bench));

	bench->tested = choose_tested_events(control, kind);
	soil_counters(bench);
	return bench;
}

static struct bench_event *add_event(struct bench *bench, int index, struct probe probe, int fd)
{
	struct bench_event *event = &bench->events[bench->nr_events++];

	*event = (struct bench_event){ .probe = probe,
				       .fd = fd,
				       .leads = probe.group < 0,
				       .scale = bench->tested->scales[index],
				       .counter = &bench->tested->counters[index] };
	return event;
}

struct bench_event *bench_open(struct bench *bench, int index, bool pinned)
{
	struct probe probe = bench->tested->probes[index];

	probe.attr.pinned = pinned;
	return add_event(bench, index, probe, open_control(&probe));
}

void bench_fill(struct bench *bench)
{
	int leader = bench_open(bench, 0, true)->fd;

	for (int index = 1; index < bench->tested->size; index++) {
		struct probe member = bench->tested->probes[index];
		int fd;

		member.group = leader;
		/* There, a group may share a counter, and leave others unplayed. */
		fd = has_quirk(member.pmu, UNLIMITED_COUNTERS) ? -1 : probe_open(&member);
		if (fd >= 0)
			counter_enable(add_event(bench, index, member, fd)->fd);
		else
			bench_open(bench, index, true);
	}
	bench_start_all(bench);
	follow_counters(bench, "at the start");
}

struct bench *full_bench(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct bench *bench = bench_set_up(&control, UNLIKE_EVENTS);

	bench_fill(bench);
	return bench;
}

void bench_start(struct bench_event *event)
{
	counter_enable(event->fd);
	event->is_running = true;
}

void bench_stop(struct bench_event *event)
{
	counter_disable(event->fd);
	event->is_running = false;
}

static void steer_all(struct bench *bench, void (*steer)(int fd), bool is_running)
{
	for_each(event, bench->events, bench->nr_events) {
		if (event->leads)
			steer(event->fd);
		event->is_running = is_running;
	}
}

void bench_start_all(struct bench *bench)
{
	steer_all(bench, counter_enable, true);
}

void bench_stop_all(struct bench *bench)
{
	steer_all(bench, counter_disable, false);
}

static void advance(const struct hardware_counter *counter, uint64_t steps)
{
	if (is_counting(counter))
		set_counter_value(counter, counter_value(counter) + steps);
	else
		trace_keep_poll();
}

void happen(struct bench_event *event, uint64_t times)
{
	event->expected += times * event->scale;
	advance(event->counter, times);
}

void all_happen(struct bench *bench, uint64_t times)
{
	for_each_running(event, bench)
		happen(event, times + GAINS_APART * (event - bench->events));
}

uint64_t gain_of(const struct bench *bench, const struct hardware_counter *counter)
{
	return LEAST_GAIN + GAINS_APART * (counter - bench->tested->counters);
}

void move_counters(const struct bench *bench)
{
	for_each(counter, bench->tested->counters, bench->tested->size)
		advance(counter, gain_of(bench, counter));
}

const struct hardware_counter *counter_behind(const struct bench *bench,
					      const struct bench_event *event, uint64_t rise)
{
	for_each(counter, bench->tested->counters, bench->tested->size)
		if (rise == gain_of(bench, counter) * event->scale)
			return counter;
	return NULL;
}

static void judge_count(const struct bench_event *event, uint64_t count, const char *when)
{
	require_equal(str("%s %s", event_text(&event->probe), when), event->expected, count,
		      .expected = str("a count of %" PRIu64, event->expected),
		      .leniency.why = event->is_running && !is_counting(event->counter) ?
					      "its counter is stopped" :
					      NULL);
}

void(expect_count)(const struct bench_event *event, const char *when)
{
	judge_count(event, pinned_read(&event->probe, event->fd).count, when);
}

void(expect_counts)(const struct bench *bench, const char *when)
{
	for_each(event, bench->events, bench->nr_events)
		expect_count(event, when);
}

void(follow_counters)(struct bench *bench, const char *when)
{
	expect_counts(bench, when);
	move_counters(bench);
	for_each(event, bench->events, bench->nr_events) {
		uint64_t count = pinned_read(&event->probe, event->fd).count;
		const struct hardware_counter *counter =
			counter_behind(bench, event, count - event->expected);

		if (event->is_running) {
			event->counter = counter ?: event->counter;
			event->expected += gain_of(bench, event->counter) * event->scale;
		}
		judge_count(event, count, when);
		for_each(other, bench->events, event - bench->events)
			if (event->is_running && other->is_running)
				require_that(
					other->counter != counter,
					str("%s %s", event_text(&event->probe), when),
					"a counter of its own",
					str("it shares that of %s", event_text(&other->probe)));
	}
}
