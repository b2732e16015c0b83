/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A PMU's control, at each step of working: it opens, runs, counts and samples. Each step has one
 * rule, the prerequisite. The others ask for what they need here, and skip in that rule's name if
 * it is not to be had.
 */
#ifndef PMUCHECK_CONTROL_H
#define PMUCHECK_CONTROL_H

#include "capacity.h"
#include "holders.h"
#include "wait.h"

/* A multiple of 16, and large, because some PMUs refuse small or odd periods. */
#define CONTROL_PERIOD (1 << 18)
/* For the software clock: about as long as that lasts on a fast CPU. */
#define CONTROL_CLOCK_NS (CONTROL_PERIOD / 4)

/* What an event has been seen to do. Each step includes those before it. */
enum {
	THAT_OPENS,
	/*
	 * So that it is never multiplexed. On a system PMU it is the event that the survey saw
	 * move, if there is one. If it follows a task, we move to its CPU.
	 */
	THAT_IS_PINNED,
	THAT_RUNS,
	THAT_COUNTS,
	THAT_SAMPLES,
	/* Add one of these to either of the last two. */
	AT_WILL = 1 << 3, /* do_work() drives it: page faults, not the clock, on the software PMU */
	FOR_INSTRUCTIONS = 1 << 4, /* only with THAT_COUNTS */
};

/* The one way to get an event to build on: working_event(pmu, THAT_SAMPLES | AT_WILL). */
struct probe working_event(const struct pmu *pmu, unsigned int wants);
/* A @cpu of -1 is its usual one. */
struct probe working_event_on(const struct pmu *pmu, int cpu, unsigned int wants);
/* Holds a disabled event. Some drivers work on every CPU at the first open and the last close. */
void keep_pmu_set_up(const struct pmu *pmu);
/* For the prerequisites. These open an event, and work until it has run, or counted. */
bool probe_runs(const struct probe *probe);
struct reading probe_counts(const struct probe *probe);
/* All of the PMU's counters, for an event that got none. */
struct missing_counters all_counters_missing(const struct pmu *pmu);

/* await_progress() for a pinned event. One that loses its counter ends the rule. */
bool work_until(const struct probe *probe, int fd, enum progress progress, struct timeout timeout,
		struct reading *reading);
/* Reads a pinned event. If it has lost its counter, the rule ends as with end_without_counter(). */
struct reading pinned_read(const struct probe *probe, int fd);
/* Skips if another rule or another user answers for that, and else fails. */
NORETURN void end_without_counter(const struct probe *probe, int fd,
				  struct missing_counters missing);

struct overflows {
	size_t samples;
	uint64_t periods; /* that the counter passed */
	bool has_moved, lost_counter;
	bool had_samples; /* before we began to wait */
};

/* Works until an enabled event with CONTROL_PERIOD has given two more samples, or times out. */
struct overflows await_overflows(struct ring *ring);
/* The same for a new event of that kind. */
struct overflows probe_overflows(const struct probe *probe);
/* NULL if the interrupt works, else what was seen. */
const char *overflow_fault(struct overflows overflows);

#endif
