/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An event that a check can make happen at will: page faults on the software PMU, which are exact,
 * and the control on a core PMU. Both are pinned, and we move to their CPU.
 */
#ifndef PMUCHECK_AWAIT_H
#define PMUCHECK_AWAIT_H

#include "control.h"

/* Patience is in stimuli, not in time, so that a host that stalls a guest uses up only one. */
#define STIMULI_FOR_A_COUNT 500
#define STIMULI_FOR_A_SAMPLE 10000
/* Enough to show that an event does not count. */
#define STIMULI_IN_VAIN 10

struct probe counting_event(const struct pmu *pmu);
/* On the software PMU its period is 1. */
struct probe sampling_event(const struct pmu *pmu);
/* Skips the rule unless two copies of the counting_event() @probe can run at once. */
void need_two_counters(const struct probe *probe);
/* One fault, or most of a period's work. */
void do_work(const struct pmu *pmu);
/* Whether the event's count rises within that many stimuli. */
bool counts_within(const struct probe *probe, int fd, int stimuli);
/* The same for its time running. The kernel's clock may stand still until the next tick. */
bool runs_within(int fd, int stimuli);
/* These fail and end the rule. */
void require_counting(const struct probe *probe, int fd, const char *offender);
void require_still(const struct probe *probe, int fd, const char *offender);
/* Stimulates until the next sample has come, for an event with @probe. Returns false if none does.
 */
bool await_sample(const struct probe *probe, int fd, struct ring *ring, struct sample *sample);
void require_sample(const struct probe *probe, int fd, struct ring *ring, struct sample *sample,
		    const char *offender);

#endif
