// SPDX-License-Identifier: GPL-2.0
/* How a ring is mapped, and what its first page says. */
#include <sys/mman.h>
#include <unistd.h>

#include "scenario/fixed.h"

FILE_ORDER(1);

#define SAMPLING "open 1 faults task=1 disabled sample_period=1; "

static void check_mmap_rules(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_SAMPLES | AT_WILL));
	expect_steps("a private mapping", SAMPLING "mmap 1 1 private");
	expect_steps("three pages of data", SAMPLING "mmap 1 3");
	expect_steps("an offset, with no ring", SAMPLING "mmap 1 1 at-offset");
	expect_steps("a second mapping of another size", SAMPLING "mmap 1 2; mmap 1 1");
	expect_steps("a second mapping of the same size", SAMPLING "mmap 1 2; mmap 1 2");
	expect_steps("another size, once the ring is gone",
		     SAMPLING "mmap 1 2; munmap 1; mmap 1 1");
	expect_steps("an inherited event for any CPU", "open 1 faults task=1 inherit; mmap 1 1");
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
