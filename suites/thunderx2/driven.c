// SPDX-License-Identifier: GPL-2.0
/* Checks that play the hardware's part, where a unit's registers are RAM. */
#include <inttypes.h>

#include "drivers/thunderx2.h"
#include "probes/affinity.h"
#include "probes/contract.h"
#include "probes/counter.h"
#include "probes/registers.h"
#include "workloads/workload.h"

#define DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"
#define DRIVER "drivers/perf/thunderx2_pmu.c"
#define DRIVES_REGISTERS (CPU_WIDE_ACCESS | DISRUPTIVE)

#define LEFT_OVER 0x5a5a5a5a
#define THREE_QUARTERS 0xc0000000
#define PAST_A_POLL_US 2100000

struct driven_event {
	int fd;
	uint64_t code;
	uint64_t expected;
	uint64_t ccpi2_value;
};

struct bench {
	const struct unit *unit;
	const struct layout *layout;
	bool is_ccpi2;
	struct registers registers;
	struct probe control;
	struct driven_event events[MAX_COUNTERS];
	int nr_events;
};

#define for_each_driven(event, bench) for_each(event, (bench)->events, (bench)->nr_events)

/* As an earlier user might have left them. */
static void soil_registers(struct bench *bench)
{
	const struct layout *layout = bench->layout;

	for (int counter = 0; counter < bench->unit->counters; counter++) {
		register_write(bench->registers, layout->control + counter * layout->control_stride,
			       UINT32_MAX);
		register_write(bench->registers, layout->data + counter * layout->data_stride,
			       LEFT_OVER);
	}
}

static struct bench *set_up(const struct pmu *pmu)
{
	struct bench *bench = rule_alloc(sizeof(*bench));

	bench->unit = unit_of(pmu);
	bench->layout = &layouts[bench->unit - units];
	bench->is_ccpi2 = bench->unit == &units[CCPI2];
	bench->registers = map_registers(pmu);
	bench->control = working_probe(pmu);
	soil_registers(bench);
	return bench;
}

/* The counter that is counting @event, or -1. */
static int counter_of(const struct bench *bench, const struct driven_event *event)
{
	const struct layout *layout = bench->layout;

	if (bench->is_ccpi2 && (~register_read(bench->registers, CCPI2_CONTROL) & CCPI2_RUNNING))
		return -1;
	for (int counter = 0; counter < bench->unit->counters; counter++) {
		uint32_t control = register_read(
			bench->registers, layout->control + counter * layout->control_stride);

		control >>= layout->shift + counter * layout->shift_stride;
		if ((control & layout->mask) == (layout->mode | event->code))
			return counter;
	}
	return -1;
}

static const char *event_text(const struct driven_event *event)
{
	return str("{config=0x%" PRIx64 "}", event->code);
}

/* RAM cannot answer CCPI2's selector, so the value that the driver will ask for is put ready. */
static void present(const struct bench *bench, const struct driven_event *event)
{
	if (!bench->is_ccpi2)
		return;
	register_write(bench->registers, bench->layout->data, (uint32_t)event->ccpi2_value);
	register_write(bench->registers, bench->layout->data + 4, event->ccpi2_value >> 32);
}

static struct driven_event *add_event(struct bench *bench, uint64_t code, struct probe probe)
{
	struct driven_event *event = &bench->events[bench->nr_events++];

	probe.attr.config = code;
	*event = (struct driven_event){ expect_opens(&probe), code, 0, LEFT_OVER };
	if (event->fd < 0)
		rule_end();
	return event;
}

static void start(struct bench *bench, const struct driven_event *event)
{
	uint32_t control;

	present(bench, &bench->events[0]);
	counter_enable(event->fd);
	control = bench->is_ccpi2 ? register_read(bench->registers, CCPI2_CONTROL) : 0;
	if (control & CCPI2_RESET) {
		register_write(bench->registers, CCPI2_CONTROL, control & ~CCPI2_RESET);
		for_each_driven(other, bench)
			other->ccpi2_value = 0;
	}
}

static void stop(const struct bench *bench, const struct driven_event *event)
{
	present(bench, event);
	counter_disable(event->fd);
}

/* A group that fills the unit, with a different code on each counter. */
static struct bench *start_full_group(const struct pmu *pmu)
{
	struct bench *bench = set_up(pmu);
	struct probe probe = bench->control;

	for (int i = 0; i < bench->unit->counters; i++) {
		add_event(bench, bench->unit->code_limit - 1 - i, probe);
		probe.group = bench->events[0].fd;
		probe.attr.disabled = 0;
	}
	start(bench, &bench->events[0]);
	return bench;
}

/* @event happens @times, a multiple of 4. A counter sees that only if it is set up to. */
static void happen(const struct bench *bench, struct driven_event *event, uint64_t times)
{
	/* The DMC counts transfers of 16 bytes, and the driver reports those of 64. */
	bool in_quarters = bench->unit == &units[DMC] && event->code == DMC_DATA_TRANSFERS;
	int counter = counter_of(bench, event);
	size_t data = bench->layout->data + counter * bench->layout->data_stride;

	event->expected += (in_quarters ? times / 4 : times) * bench->unit->channels;
	if (counter >= 0 && bench->is_ccpi2)
		event->ccpi2_value += times;
	else if (counter >= 0)
		register_write(bench->registers, data,
			       register_read(bench->registers, data) + (uint32_t)times);
}

/* A different amount for each event, so that one cannot pass for another. */
static void all_happen(struct bench *bench, uint64_t times)
{
	for_each_driven(event, bench)
		happen(bench, event, times + 0x1110 * (event - bench->events));
}

/* Ends the rule at the first wrong count, since every later one would be wrong too. */
static void expect_count(const struct bench *bench, const struct driven_event *event,
			 const char *when)
{
	int counter = counter_of(bench, event);
	uint64_t count;
	uint32_t selector;

	present(bench, event);
	count = counter_read(event->fd).count;
	if (breached(count != event->expected)) {
		rule_fail(str("%s %s", event_text(event), when),
			  str("a count of %" PRIu64, event->expected), str("%" PRIu64, count));
		rule_end();
	}
	if (!bench->is_ccpi2 || counter < 0)
		return;
	selector = register_read(bench->registers, CCPI2_SELECT);
	if (selector != (uint32_t)(CCPI2_FIRST_SELECTOR + counter)) {
		rule_fail(event_text(event),
			  str("a read selects its counter, %d", CCPI2_FIRST_SELECTOR + counter),
			  str("it selects %" PRIu32, selector));
		rule_end();
	}
}

static void expect_counts(const struct bench *bench, const char *when)
{
	for_each_driven(event, bench)
		expect_count(bench, event, when);
}

/* Stops the last event, checks its final count and forgets it. */
static void retire_last(struct bench *bench, const char *when)
{
	const struct driven_event *last = &bench->events[--bench->nr_events];

	stop(bench, last);
	expect_count(bench, last, when);
}

static void check_programs_code(const struct pmu *pmu)
{
	struct bench *bench = set_up(pmu);

	/* Code 0 is how a counter is stopped. */
	for (uint64_t code = 1; code < bench->unit->code_limit; code++) {
		const struct driven_event *event = add_event(bench, code, bench->control);

		start(bench, event);
		if (breached(counter_of(bench, event) < 0)) {
			rule_fail(event_text(event), "a running counter has its code", "none has");
			return;
		}
		stop(bench, event);
		if (counter_of(bench, event) >= 0) {
			rule_fail(event_text(event), "its counter stops with it", "it runs on");
			return;
		}
		probe_close(event->fd);
		bench->nr_events = 0;
		soil_registers(bench);
	}
}

static void check_exact_counts(const struct pmu *pmu)
{
	struct bench *bench = start_full_group(pmu);
	struct driven_event *leader = &bench->events[0];

	expect_counts(bench, "at the start");
	all_happen(bench, 1000);
	expect_counts(bench, "on the first read");
	expect_counts(bench, "on a second read");
	all_happen(bench, 0x12345670);
	expect_counts(bench, "after a large step");

	/* CCPI2's one data register cannot serve a whole group that stops at once. */
	while (bench->nr_events > 1)
		retire_last(bench, "after a stop");
	stop(bench, leader);
	start(bench, leader);
	happen(bench, leader, 2000);
	expect_count(bench, leader, "after a restart");
	happen(bench, leader, 3000);
	retire_last(bench, "with counts unread at a stop");
}

static void check_wraps(const struct pmu *pmu)
{
	struct bench *bench = start_full_group(pmu);

	for (int step = 0; step < 3; step++) {
		all_happen(bench, THREE_QUARTERS);
		expect_counts(bench, step ? "past 32 bits" : "past 31 bits");
	}
	if (bench->is_ccpi2) {
		all_happen(bench, 0x123ULL << 52);
		expect_counts(bench, "after a step of more than 32 bits");
	}
}

/* Two steps with no look in between lose a whole turn of the counter. */
static void check_polls(const struct pmu *pmu)
{
	struct bench *bench = start_full_group(pmu);

	/* There, our sleep cannot end before a poll that is due has run. */
	pin_to_cpu(bench->control.cpu);
	all_happen(bench, THREE_QUARTERS);
	sleep_us(PAST_A_POLL_US);
	all_happen(bench, THREE_QUARTERS);
	retire_last(bench, "after the first poll");
	sleep_us(PAST_A_POLL_US);
	all_happen(bench, THREE_QUARTERS);
	expect_counts(bench, "after the second poll");
}

static void check_stop_spares_others(const struct pmu *pmu)
{
	struct bench *bench = start_full_group(pmu);

	while (bench->nr_events > 1) {
		all_happen(bench, 1000);
		retire_last(bench, "after its own stop");
		all_happen(bench, 1000);
		expect_counts(bench, "after another event's stop");
	}
}

static void check_start_spares_others(const struct pmu *pmu)
{
	struct bench *bench = set_up(pmu);
	struct probe pinned = bench->control;
	struct driven_event *first;

	/* The perf core would stop and restart a flexible event, which hides the damage. */
	pinned.attr.pinned = 1;
	first = add_event(bench, bench->unit->code_limit - 1, pinned);
	start(bench, first);
	happen(bench, first, 5000);
	expect_count(bench, first, "alone");
	start(bench, add_event(bench, 1, bench->control));
	all_happen(bench, 1000);
	expect_counts(bench, "after another event's start");
}

static bool is_driven(const struct pmu *pmu)
{
	return is_thunderx2(pmu) && parse_unit_name(pmu).channel < 0 && has_ram_registers(pmu);
}

static bool is_driven_and_32_bit(const struct pmu *pmu)
{
	return is_driven(pmu) && unit_of(pmu) != &units[CCPI2];
}

static const struct rule rules[] = {
	{
		.id = "programs-code",
		.says = "Starting an event puts its code in a counter, and stopping it stops that "
			"counter.",
		.source = DRIVER ": start_event, stop_event",
		.oracle = BY_DRIVER,
		.fix = "Check the control register's offset, shift and mask.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_programs_code,
	},
	{
		.id = "exact-counts",
		.says = "Each event reports what its own counter gained, times the unit's "
			"channels.",
		.source = DRIVER ": tx2_uncore_event_update",
		.oracle = BY_DRIVER,
		.fix = "Check the data register's offset, prev_count and prorate_factor.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_exact_counts,
	},
	{
		.id = "wraps",
		.says = "No count is lost when a counter passes 32 bits.",
		.source = DRIVER ": tx2_uncore_event_update",
		.oracle = BY_DRIVER,
		.fix = "Take the difference modulo the counter's width: 32 bits, or 64 on CCPI2.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_wraps,
	},
	{
		.id = "polls",
		.says = "Every running 32-bit counter is read at least once in 2 seconds.",
		.source = DOC,
		.oracle = BY_DRIVER,
		.fix = "Keep the hrtimer running while any event is active.",
		.applies = is_driven_and_32_bit,
		.needs = DRIVES_REGISTERS,
		.check = check_polls,
	},
	{
		.id = "stop-spares-others",
		.says = "Stopping one event leaves the others counting.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Change only the event's own bits of a shared control register.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_stop_spares_others,
	},
	{
		.id = "start-spares-others",
		.says = "Starting one event leaves the others' counts as they were.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Reset only the event's own counter, or take its value as prev_count.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_start_spares_others,
	},
};

TOPIC(driven, rules);
