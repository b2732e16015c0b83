/* SPDX-License-Identifier: GPL-2.0 */
/* The buffer that a sampling event writes its records to. For use inside a check. */
#ifndef PMUCHECK_RING_H
#define PMUCHECK_RING_H

#include "decode.h"

struct ring {
	struct perf_event_mmap_page *page;
	const char *data;
	uint64_t size, position;
};

/* Maps at least 64 KiB. Skips the rule if locked memory has run out. */
struct ring *ring_map(int fd);
/* A buffer keeps its event alive, and counts against locked memory. */
void ring_unmap(struct ring *ring);
/* The next record, valid until the next call, or NULL. An impossible size fails and ends the rule.
 */
const struct perf_event_header *ring_next(struct ring *ring);
/* The next sample of an event with @attr, if one is there. A wrong size fails and ends the rule. */
bool ring_next_sample(struct ring *ring, const struct perf_event_attr *attr, struct sample *sample);

#endif
