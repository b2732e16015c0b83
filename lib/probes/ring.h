/* SPDX-License-Identifier: GPL-2.0 */
/* The buffer that a sampling event writes its records to. For use inside a check. */
#ifndef PMUCHECK_RING_H
#define PMUCHECK_RING_H

#include "decode.h"
#include "engine/compare.h"

struct ring {
	struct perf_event_mmap_page *page;
	const char *data;
	uint64_t size, position;
	int fd; /* of the event that mapped it */
	bool is_throttled, was_throttled; /* as of the records that have been read */
};

/* Maps at least 64 KiB. Skips the rule if locked memory has run out. */
struct ring *ring_map(int fd);
struct ring *ring_map_as(int fd, size_t pages, int protection);
uint64_t ring_head(const struct ring *ring);
/* A buffer keeps its event alive, and counts against locked memory. */
void ring_unmap(struct ring *ring);
/* The next record, valid until the next call, or NULL. An impossible size fails and ends the rule.
 */
const struct perf_event_header *ring_next(struct ring *ring);
/* The same for the one at @position, of which @left bytes have been written. It frees nothing. */
const struct perf_event_header *ring_record_at(const struct ring *ring, uint64_t position,
					       uint64_t left);
/* ring_next(), passing over records of other types. */
const struct perf_event_header *ring_next_of(struct ring *ring, uint32_t type);
/* The same. Fails and ends the rule unless there is one of @type, with @least bytes. */
const void *ring_require(struct ring *ring, uint32_t type, size_t least, const char *offender);
/* Decodes a sample of an event with @attr. A wrong size fails and ends the rule. */
void expect_sample(const struct perf_event_header *record, const struct perf_event_attr *attr,
		   struct sample *sample);
/* The same for the next sample, if one is there. */
bool ring_next_sample(struct ring *ring, const struct perf_event_attr *attr, struct sample *sample);
/* Consumes all records, and returns how many were samples. */
size_t ring_drain(struct ring *ring);

/* Their findings also name the line that called them. */
#define ring_require(...) FROM_HERE(ring_require(__VA_ARGS__))
/* Skips the rule if this user's limits explain the @error of an mmap(). */
void need_locked_memory(int error);

#endif
