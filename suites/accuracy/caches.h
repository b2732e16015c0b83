/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU's data caches, from cacheinfo, and how much memory fits in or overflows each. */
#ifndef PMUCHECK_ACCURACY_CACHES_H
#define PMUCHECK_ACCURACY_CACHES_H

#include "base/util.h"

#define CACHE_LEVELS 4

struct caches {
	uint64_t sizes[CACHE_LEVELS + 1]; /* by level; 0 if it is absent, or firmware gives none */
	size_t line;
};

struct caches read_caches(int cpu);
/* These give a power of two. The first misses every earlier level, and is 0 if no size does both.
 */
uint64_t size_within(const struct caches *caches, int level);
uint64_t size_past(const struct caches *caches, int level);

#endif
