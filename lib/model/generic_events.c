// SPDX-License-Identifier: GPL-2.0
#include "generic_events.h"

#include <linux/perf_event.h>
#include <string.h>

/* Each table is in the order of the ABI's numbers. */
static const char *const hardware[] = {
	"cpu-cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branch-instructions",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};

static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
				      "iTLB",	   "branch",	"node" };

const char *const cache_outcomes[NR_OUTCOMES] = {
	"-loads", "-load-misses", "-stores", "-store-misses", "-prefetches", "-prefetch-misses",
};

bool generic_event_named(const char *name, struct generic_event *event)
{
	for (size_t id = 0; id < COUNT_OF(hardware); id++) {
		*event = (struct generic_event){ PERF_TYPE_HARDWARE, id };
		if (strcmp(name, hardware[id]) == 0)
			return true;
	}
	for (size_t cache = 0; cache < COUNT_OF(caches); cache++) {
		const char *rest = after_prefix(name, caches[cache]);

		for (size_t i = 0; rest && i < NR_OUTCOMES; i++) {
			*event = (struct generic_event){ PERF_TYPE_HW_CACHE,
							 CACHE_CONFIG(cache, i / 2, i % 2) };
			if (strcmp(rest, cache_outcomes[i]) == 0)
				return true;
		}
	}
	return false;
}
