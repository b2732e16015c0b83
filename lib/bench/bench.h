/* SPDX-License-Identifier: GPL-2.0 */
/* The register bench: plays a system PMU's counters, and knows what each event must report. */
#ifndef PMUCHECK_BENCH_H
#define PMUCHECK_BENCH_H

#include "probes/control.h"
#include "tested_events.h"

#define PLAYS_REGISTERS (CPU_WIDE_ACCESS | DISRUPTIVE)

struct bench_event {
	struct probe probe;
	int fd;
	bool leads, is_running;
	uint64_t scale, expected;
	const struct hardware_counter *counter; /* as of the last follow_counters() */
};

struct bench {
	struct tested_events *tested;
	struct bench_event events[MAX_EVENTS_AT_ONCE + 1];
	int nr_events;
};

#define for_each_running(event, bench)                       \
	for_each(event, (bench)->events, (bench)->nr_events) \
		if (event->is_running)

/* For a rule's .applies */
bool is_on_bench(const struct pmu *pmu);
/* With no events yet, and registers as an earlier user might have left them. */
struct bench *bench_set_up(const struct probe *control, enum event_choice kind);
void soil_counters(const struct bench *bench);
/* Opens the event under test of that @index, stopped and on its own. */
struct bench_event *bench_open(struct bench *bench, int index, bool pinned);
/* Opens them all, as one group if the driver allows, and starts them. */
void bench_fill(struct bench *bench);
/* The same on a new bench for the PMU's control. */
struct bench *full_bench(const struct pmu *pmu);
void bench_start(struct bench_event *event);
void bench_stop(struct bench_event *event);
/* Starts or stops each group as a whole. */
void bench_start_all(struct bench *bench);
void bench_stop_all(struct bench *bench);

/* @event happens @times, a multiple of 4. Its counter sees that only if it is set up to. */
void happen(struct bench_event *event, uint64_t times);
/* Each running event happens about @times, but no two alike. */
void all_happen(struct bench *bench, uint64_t times);
/* Each counter that is counting gains gain_of() it, whoever has it. */
void move_counters(const struct bench *bench);
uint64_t gain_of(const struct bench *bench, const struct hardware_counter *counter);
/* The counter whose gain explains that an event's count rose by @rise, or NULL. */
const struct hardware_counter *counter_behind(const struct bench *bench,
					      const struct bench_event *event, uint64_t rise);

/* These end the rule at the first wrong count, since every later one would be wrong too. */
void expect_count(const struct bench_event *event, const char *when);
void expect_counts(const struct bench *bench, const char *when);
/* Checks all counts, and that each running event follows a counter of its own: perhaps a new one.
 */
void follow_counters(struct bench *bench, const char *when);

/* Their findings also name the line that called them. */
#define expect_count(...) FROM_HERE(expect_count(__VA_ARGS__))
#define expect_counts(...) FROM_HERE(expect_counts(__VA_ARGS__))
#define follow_counters(...) FROM_HERE(follow_counters(__VA_ARGS__))

#endif
