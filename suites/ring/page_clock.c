// SPDX-License-Identifier: GPL-2.0
/* With the user page, a task turns the CPU's own timer into perf's time. */
#include <inttypes.h>

#include "probes/await.h"

static uint64_t read_timer(void)
{
	uint64_t ticks = 0;

#if defined(__aarch64__)
	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
#elif defined(__x86_64__)
	ticks = __builtin_ia32_rdtsc();
#else
	rule_skip("pmucheck reads the CPU's timer only on arm64 and x86-64");
#endif
	return ticks;
}

struct times {
	uint64_t now, enabled;
};

static struct times ask_page(const struct perf_event_mmap_page *page)
{
	const volatile uint32_t *lock = &page->lock;
	uint64_t ticks, ns;
	struct times times;
	uint32_t sequence;

	do {
		sequence = *lock;
		__sync_synchronize();
		if (!page->cap_user_time || !page->cap_user_time_zero)
			rule_skip("an event's mapped page offers no clock; the kernel's may not be "
				  "the CPU's timer");
		ticks = read_timer();
		if (page->cap_user_time_short)
			ticks = page->time_cycles + ((ticks - page->time_cycles) & page->time_mask);
		ns = (ticks >> page->time_shift) * page->time_mult +
		     ((ticks & ((1ULL << page->time_shift) - 1)) * page->time_mult >>
		      page->time_shift);
		times = (struct times){ page->time_zero + ns,
					page->time_enabled + page->time_offset + ns };
		__sync_synchronize();
	} while (*lock != sequence);
	return times;
}

static void require_between(const char *offender, uint64_t before, uint64_t seen, uint64_t after)
{
	require_that((int64_t)(seen - before) >= -PAGE_CLOCK_SLACK_NS &&
			     (int64_t)(after - seen) >= -PAGE_CLOCK_SLACK_NS,
		     offender, "between the page's answers before and after it",
		     str("%" PRIu64 " ns, and the page gave %" PRIu64 " and %" PRIu64, seen, before,
			 after));
}

static void check_page_clock(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	struct times before, after;
	struct sample sample;
	struct ring *ring;
	uint64_t enabled;
	int fd;

	probe.attr.sample_type = PERF_SAMPLE_TIME;
	fd = open_control(&probe);
	ring = ring_map(fd);
	counter_enable(fd);
	before = ask_page(ring->page);
	ring_drain(ring);
	require_sample(&probe, fd, ring, &sample, "an event with PERF_SAMPLE_TIME");
	enabled = pinned_read(&probe, fd).time_enabled;
	after = ask_page(ring->page);
	require_between("a sample's time", before.now, sample.time, after.now);
	require_between("the time enabled that read() gives", before.enabled, enabled,
			after.enabled);
}

RULE({
	.id = "page-clock",
	.says = "Where the user page offers a clock, it agrees with the time of samples "
		"and "
		"with read().",
	.source = "include/uapi/linux/perf_event.h: cap_user_time, cap_user_time_zero",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at arch_perf_update_userpage().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_page_clock,
});
