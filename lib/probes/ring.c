// SPDX-License-Identifier: GPL-2.0
#include "ring.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/access.h"
#include "probe.h"

#define MIN_SIZE (64 << 10)

void ring_unmap(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, ring->data + ring->size - (const char *)ring->page);
	ring->page = NULL;
}

struct ring *ring_map(int fd)
{
	size_t page_size = sysconf(_SC_PAGESIZE);

	return ring_map_as(fd, page_size > MIN_SIZE ? 1 : MIN_SIZE / page_size,
			   PROT_READ | PROT_WRITE);
}

void need_locked_memory(int error)
{
	if (error == EPERM && !is_privileged(CAP_IPC_LOCK))
		rule_skip("no locked memory for a sample buffer; raise kernel.perf_event_mlock_kb "
			  "or ulimit -l");
}

struct ring *ring_map_as(int fd, size_t pages, int protection)
{
	struct ring *ring = rule_alloc(sizeof(*ring));
	size_t page_size = sysconf(_SC_PAGESIZE);

	ring->fd = fd;
	ring->size = pages * page_size;
	ring->page = mmap(NULL, page_size + ring->size, protection, MAP_SHARED, fd, 0);
	if (ring->page == MAP_FAILED) {
		int error = errno;

		need_locked_memory(error);
		require_call("mmap()", 0, error, .expected = "a sample buffer");
	}
	ring->data = (const char *)ring->page + page_size;
	return ring;
}

uint64_t ring_head(const struct ring *ring)
{
	uint64_t head = *(volatile __u64 *)&ring->page->data_head;

	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	return head;
}

const struct perf_event_header *ring_record_at(const struct ring *ring, uint64_t position,
					       uint64_t left)
{
	/* On the heap, since each process clears its thread-local memory as it starts. */
	static _Thread_local char *joined;
	size_t offset = position % ring->size, before_wrap = ring->size - offset;
	const struct perf_event_header *record = (const void *)(ring->data + offset);

	if (left > ring->size || record->size < sizeof(*record) || record->size % 8 ||
	    record->size > left) {
		rule_breach("sample buffer", "whole records, each a multiple of 8 bytes",
			    str("a record of %u bytes, with %" PRIu64 " left", record->size, left));
		rule_end();
	}
	if (record->size <= before_wrap)
		return record;
	joined = joined ?: rule_alloc(UINT16_MAX + 1);
	memcpy(mempcpy(joined, record, before_wrap), ring->data, record->size - before_wrap);
	return (const void *)joined;
}

const struct perf_event_header *ring_next(struct ring *ring)
{
	uint64_t left = ring_head(ring) - ring->position;
	const struct perf_event_header *record;

	/* The last record is the kernel's again only now that our caller has done with it. */
	*(volatile __u64 *)&ring->page->data_tail = ring->position;
	if (!left)
		return NULL;
	record = ring_record_at(ring, ring->position, left);
	ring->position += record->size;
	if (record->type == PERF_RECORD_THROTTLE || record->type == PERF_RECORD_UNTHROTTLE)
		ring->is_throttled = record->type == PERF_RECORD_THROTTLE;
	ring->was_throttled |= ring->is_throttled;
	return record;
}

const struct perf_event_header *ring_next_of(struct ring *ring, uint32_t type)
{
	const struct perf_event_header *record;

	while ((record = ring_next(ring)) && record->type != type)
		continue;
	return record;
}

const void *(ring_require)(struct ring *ring, uint32_t type, size_t least, const char *offender)
{
	const struct perf_event_header *record = ring_next_of(ring, type);

	if (!record)
		rule_measure("missing-records", 1);
	require_that(record && record->size >= least, offender, "one comes, and is whole",
		     record ? "it is too short" : "none does");
	return record;
}

void expect_sample(const struct perf_event_header *record, const struct perf_event_attr *attr,
		   struct sample *sample)
{
	size_t due = decode_sample(record, attr, sample);

	if (record->size != due)
		require_equal("a sample's size", due, record->size,
			      .expected = str("%zu bytes", due));
}

bool ring_next_sample(struct ring *ring, const struct perf_event_attr *attr, struct sample *sample)
{
	const struct perf_event_header *record = ring_next_of(ring, PERF_RECORD_SAMPLE);

	if (record)
		expect_sample(record, attr, sample);
	return record;
}

size_t ring_drain(struct ring *ring)
{
	const struct perf_event_header *record;
	size_t samples = 0;

	while ((record = ring_next(ring)))
		samples += record->type == PERF_RECORD_SAMPLE;
	return samples;
}
