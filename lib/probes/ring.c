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
	struct ring *ring = rule_alloc(sizeof(*ring));
	size_t page_size = sysconf(_SC_PAGESIZE);

	ring->size = page_size > MIN_SIZE ? page_size : MIN_SIZE;
	ring->page = mmap(NULL, page_size + ring->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring->page == MAP_FAILED && errno == EPERM && !is_privileged(CAP_IPC_LOCK))
		rule_skip("no locked memory for a sample buffer; raise kernel.perf_event_mlock_kb "
			  "or ulimit -l");
	if (ring->page == MAP_FAILED) {
		rule_fail("mmap()", "a sample buffer", outcome_text(errno));
		rule_end();
	}
	ring->data = (const char *)ring->page + page_size;
	return ring;
}

const struct perf_event_header *ring_next(struct ring *ring)
{
	static _Thread_local uint64_t joined[(UINT16_MAX + 1) / sizeof(uint64_t)];
	uint64_t head = *(volatile __u64 *)&ring->page->data_head, left = head - ring->position;
	size_t offset = ring->position % ring->size, before_wrap = ring->size - offset;
	const struct perf_event_header *record = (const void *)(ring->data + offset);

	/* The last record is the kernel's again only now that our caller has done with it. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	*(volatile __u64 *)&ring->page->data_tail = ring->position;
	if (!left)
		return NULL;
	if (left > ring->size || record->size < sizeof(*record) || record->size % 8 ||
	    record->size > left) {
		rule_fail("sample buffer", "whole records, each a multiple of 8 bytes",
			  str("a record of %u bytes, with %" PRIu64 " left", record->size, left));
		rule_end();
	}
	ring->position += record->size;
	if (record->size <= before_wrap)
		return record;
	memcpy(mempcpy(joined, record, before_wrap), ring->data, record->size - before_wrap);
	return (const void *)joined;
}

bool ring_next_sample(struct ring *ring, const struct perf_event_attr *attr, struct sample *sample)
{
	const struct perf_event_header *record;
	size_t due;

	do
		record = ring_next(ring);
	while (record && record->type != PERF_RECORD_SAMPLE);
	if (!record)
		return false;
	due = decode_sample(record, attr, sample);
	if (record->size == due)
		return true;
	rule_fail("a sample's size", str("%zu bytes", due), str("%u", record->size));
	rule_end();
}
