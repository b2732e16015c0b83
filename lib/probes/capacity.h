/* SPDX-License-Identifier: GPL-2.0 */
/* How many counters are to be had. For use inside a check. */
#ifndef PMUCHECK_CAPACITY_H
#define PMUCHECK_CAPACITY_H

#include "counter.h"

/* How many events a search for a limit may open. */
int most_at_once(const struct pmu *pmu);
/* How many ungrouped copies of @probe can count at once, up to most_at_once(). */
int usable_counters(const struct probe *probe);
/* Whether the pinned, enabled event or group behind @fd is on the PMU. */
bool is_scheduled(int fd);

#endif
