/* SPDX-License-Identifier: GPL-2.0 */
/* perf's names for PERF_TYPE_HARDWARE and PERF_TYPE_HW_CACHE events. */
#ifndef PMUCHECK_GENERIC_EVENTS_H
#define PMUCHECK_GENERIC_EVENTS_H

#include "base/util.h"

/* Where a generic config holds the type of the PMU that it is aimed at. */
#define PMU_TYPE_SHIFT 32
#define CACHE_CONFIG(cache, operation, result) ((cache) | (operation) << 8 | (result) << 16)

struct generic_event {
	uint32_t type;
	uint64_t config;
};

/* What follows a cache's name: an access and a miss of each operation. */
#define NR_OUTCOMES 6
extern const char *const cache_outcomes[NR_OUTCOMES];

/* Finds an event such as "instructions" or "LLC-load-misses". */
bool generic_event_named(const char *name, struct generic_event *event);

#endif
