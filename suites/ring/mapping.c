// SPDX-License-Identifier: GPL-2.0
/* How a ring is mapped, and what its first page says. */
#include <sys/mman.h>
#include <unistd.h>

#include "probes/await.h"

FILE_ORDER(1);

static long try_mapping(int fd, size_t pages, int sharing, size_t first_page)
{
	size_t page = sysconf(_SC_PAGESIZE);
	void *start = mmap(NULL, pages * page, PROT_READ | PROT_WRITE, sharing, fd,
			   (off_t)(first_page * page));

	return start == MAP_FAILED ? -1 : munmap(start, pages * page);
}

static void check_mmap_rules(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	int fd = open_control(&probe);
	struct ring *ring;

	expect_errno("a private mapping", try_mapping(fd, 2, MAP_PRIVATE, 0), EINVAL);
	expect_errno("three pages of data", try_mapping(fd, 4, MAP_SHARED, 0), EINVAL);
	expect_errno("an offset, with no ring", try_mapping(fd, 2, MAP_SHARED, 2), EINVAL);
	ring = ring_map_as(fd, 2, PROT_READ | PROT_WRITE);
	expect_errno("a second mapping of another size", try_mapping(fd, 2, MAP_SHARED, 0), EINVAL);
	expect_errno("a second mapping of the same size", try_mapping(fd, 3, MAP_SHARED, 0), 0);
	ring_unmap(ring);
	expect_errno("another size, once the ring is gone", try_mapping(fd, 2, MAP_SHARED, 0), 0);
	probe.cpu = -1;
	probe.attr.inherit = 1;
	expect_errno("an inherited event for any CPU",
		     try_mapping(open_control(&probe), 2, MAP_SHARED, 0), EINVAL);
}

RULE({
	.id = "mmap-rules",
	.says = "A ring is shared, and one page and a power of two long, and all its "
		"mappings have one size.",
	.source = "perf_event_open(2): MMAP layout",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_mmap().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_mmap_rules,
});

static void check_user_page(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);
	const volatile struct perf_event_mmap_page *page;
	int fd = open_control(&probe);
	struct reading before, after;
	uint32_t lock;

	counter_enable(fd);
	require_counting(&probe, fd, "the event");
	counter_disable(fd);
	before = pinned_read(&probe, fd);
	page = ring_map_as(fd, 1, PROT_READ)->page;
	require_equal("data_offset", sysconf(_SC_PAGESIZE), page->data_offset);
	require_equal("data_size", sysconf(_SC_PAGESIZE), page->data_size);
	require_equal("the index of a stopped event", 0, page->index);
	require_equal("the offset of a stopped event", before.count, page->offset);
	require_equal("time_running", before.time_running, page->time_running);
	lock = page->lock;
	counter_enable(fd);
	require_counting(&probe, fd, "the event");
	counter_disable(fd);
	after = pinned_read(&probe, fd);
	/* A driver with no counter to offer user space need never touch the page. */
	require_that((page->lock != lock || (is_core_pmu(pmu) && !has_core_counters(pmu))) &&
			     page->lock % 2 == 0,
		     "the lock, after a start and a stop", "it has moved on to an even number",
		     str("from %u to %u", lock, page->lock));
	/* A reader adds the counter to the offset, so only a PMU with counters must keep it fresh.
	 */
	if (has_core_counters(pmu)) {
		require_equal("the index, after a stop", 0, page->index);
		require_equal("the offset, after a stop", after.count, page->offset);
	}
}

RULE({
	.id = "user-page",
	.says = "The first page describes the ring, and gives a stopped event's count as "
		"read() does.",
	.source = "perf_event_open(2): MMAP layout",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Call perf_event_update_userpage() when an event gets or leaves a "
	       "counter.",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_user_page,
});
