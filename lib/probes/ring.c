// SPDX-License-Identifier: GPL-2.0
#include "ring.h"

#include <sys/mman.h>
#include <unistd.h>

#include "probe.h"

#define MIN_SIZE (64 << 10)

void ring_unmap(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, ring->data + ring->size - (const char *)ring->page);
	ring->page = NULL;
}

static void unmap(void *ring)
{
	ring_unmap(ring);
}

struct ring *ring_map(int fd)
{
	struct ring *ring = rule_alloc(sizeof(*ring));
	size_t page_size = sysconf(_SC_PAGESIZE);

	ring->size = page_size > MIN_SIZE ? page_size : MIN_SIZE;
	ring->page = mmap(NULL, page_size + ring->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring->page == MAP_FAILED && (errno == EPERM || errno == ENOMEM))
		rule_skip("no locked memory for a sample buffer; raise kernel.perf_event_mlock_kb "
			  "or ulimit -l");
	if (ring->page == MAP_FAILED) {
		rule_fail("mmap()", "a sample buffer", outcome_text(errno));
		rule_end();
	}
	ring->data = (const char *)ring->page + page_size;
	rule_defer(unmap, ring);
	return ring;
}

const struct perf_event_header *ring_next(struct ring *ring)
{
	uint64_t head = *(volatile __u64 *)&ring->page->data_head;
	const struct perf_event_header *record = (const void *)(ring->data + ring->position);

	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	if (ring->position >= head)
		return NULL;
	if (head > ring->size || record->size < sizeof(*record) || record->size % 8 ||
	    record->size > head - ring->position) {
		rule_fail("sample buffer", "whole records, each a multiple of 8 bytes",
			  str("a record of %u bytes, with %llu left", record->size,
			      (unsigned long long)(head - ring->position)));
		rule_end();
	}
	ring->position += record->size;
	return record;
}

const uint64_t *ring_next_sample(struct ring *ring, size_t *nr_words)
{
	const struct perf_event_header *record;

	while ((record = ring_next(ring))) {
		if (record->type == PERF_RECORD_SAMPLE) {
			*nr_words = record->size / 8 - 1;
			return (const uint64_t *)(record + 1);
		}
	}
	return NULL;
}
