/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A PMU's control, at each step of working: it runs, it counts, it samples. One rule owns each
 * step. The others ask for what they need here, and skip in that rule's name if it is not to be
 * had.
 */
#ifndef PMUCHECK_CONTROL_H
#define PMUCHECK_CONTROL_H

#include "capacity.h"
#include "holders.h"
#include "ring.h"

/* A multiple of 16, and large, because some PMUs refuse small or odd periods. */
#define CONTROL_PERIOD (1 << 18)

/*
 * The control, pinned so that it is never multiplexed. On a system PMU it is the event that the
 * survey saw move, if there is one. If it follows a task, we move to @cpu.
 */
struct probe control_on(const struct pmu *pmu, int cpu);
/* Holds a disabled event. Some drivers work on every CPU at the first open and the last close. */
void keep_pmu_set_up(const struct pmu *pmu);
/* For the owners. These work until the event has run, or counted, or until patience ends. */
bool probe_runs(const struct probe *probe);
struct reading probe_counts(const struct probe *probe);
/* All of the PMU's counters, for an event that got none. */
struct missing_counters all_counters_missing(const struct pmu *pmu);

/* For the rest: control_on(), once it has been seen to do that. A @cpu of -1 is its usual one. */
struct probe running_control(const struct pmu *pmu, int cpu);
struct probe counting_control(const struct pmu *pmu, int cpu);
struct probe sampling_control(const struct pmu *pmu, int cpu);
/* Reads a pinned event. If it has lost its counter, the rule ends as with end_without_counter(). */
struct reading pinned_read(const struct probe *probe, int fd);
/* Skips if another rule or another user answers for that, and else fails. */
NORETURN void end_without_counter(const struct probe *probe, int fd, struct missing_counters missing);

struct overflows {
	size_t samples;
	uint64_t periods; /* that the counter passed */
	bool lost_counter, had_samples; /* the latter, before we began to wait */
};

/* Works until an enabled event with CONTROL_PERIOD has given two more samples, or is long overdue.
 */
struct overflows await_overflows(int fd, struct ring *ring);
/* The same for a new event of that kind. */
struct overflows probe_overflows(const struct probe *probe);
/* NULL if the interrupt works, else what was seen. */
const char *overflow_fault(struct overflows overflows);

#endif
