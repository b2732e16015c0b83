/* SPDX-License-Identifier: GPL-2.0 */
/* How many counters are to be had, and who else may be holding some. For use inside a check. */
#ifndef PMUCHECK_CAPACITY_H
#define PMUCHECK_CAPACITY_H

#include "counter.h"

/* Where the search for a limit stops: some PMUs have none. */
#define MAX_EVENTS_AT_ONCE 64

/* The PMU's control, pinned so that it is never multiplexed, with the worker on its CPU. */
struct probe pinned_probe(const struct pmu *pmu);
/* How many ungrouped copies of @probe can count at once, up to MAX_EVENTS_AT_ONCE. */
int usable_counters(const struct probe *probe);
/* Whether the pinned, enabled event or group behind @fd is on the PMU. */
bool is_scheduled(int fd);
/* Reads a pinned event. If it has no counter, skips when another user may be why, else fails. */
struct reading pinned_read(const struct probe *probe, int fd);
/* Who else may hold counters of @pmu, or NULL if nobody can. */
const char *possible_holder(const struct pmu *pmu);
/* For an event that found no counter: skips the rule if there is such a holder. */
void skip_if_held(const struct pmu *pmu);

#endif
