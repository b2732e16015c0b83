// SPDX-License-Identifier: GPL-2.0
/* Work in an excluded privilege mode is left out of the count. */
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probes/control.h"
#include "probes/errata.h"
#include "workloads/workload.h"

FILE_ORDER(4);

#define MAN_PAGE "perf_event_open(2)"
#define FAULTED_PAGES 64

/* Faults pages in: from user mode by a store, from the kernel by a raw system call. */
static void fault_pages(bool in_kernel)
{
	size_t page_size = sysconf(_SC_PAGESIZE), size = FAULTED_PAGES * page_size;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		rule_skip("out of memory");
	madvise(pages, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += page_size) {
		if (in_kernel)
			syscall(SYS_getcpu, pages + at, NULL, NULL);
		else
			*(volatile char *)(pages + at) = 1;
	}
	munmap(pages, size);
}

static uint64_t count_in_mode(struct probe probe, bool kernel_work, bool count_kernel)
{
	struct reading reading;
	int fd;

	probe.attr.exclude_user = count_kernel;
	probe.attr.exclude_kernel = probe.attr.exclude_hv = !count_kernel;
	fd = open_control(&probe);
	counter_enable(fd);
	if (kernel_work || is_software_pmu(probe.pmu))
		fault_pages(kernel_work);
	else
		spin(500000);
	counter_disable(fd);
	reading = pinned_read(&probe, fd);
	probe_close(fd);
	return reading.count;
}

static void expect_left_out(const struct probe *probe, bool kernel_work)
{
	const char *mode = kernel_work ? "kernel" : "user";
	int least_attempts = is_core_pmu(probe->pmu) ? LEAST_ATTEMPTS_AT_MODES : 1;
	uint64_t inside = UINT64_MAX, outside = UINT64_MAX;

	/* Interrupts and a busy host only ever add, so the least count is the truest. */
	for (int attempt = 1; attempt <= MOST_ATTEMPTS_AT_MODES; attempt++) {
		uint64_t in = count_in_mode(*probe, kernel_work, kernel_work);
		uint64_t out = count_in_mode(*probe, kernel_work, !kernel_work);

		inside = in < inside ? in : inside;
		outside = out < outside ? out : outside;
		if (attempt >= least_attempts && outside < inside / CLEAR_GAP_PART)
			break;
	}
	rule_measure(str("%s-work", mode), inside);
	if (expect_at_least(
		    str("exclude_%s", mode), inside, EXCLUDED_WORK_PART,
		    .expected = str("work in %s mode is counted with the other excluded", mode)))
		expect_measured(str("%s-work-excluded", mode), str("exclude_%s", mode), outside, 0,
				inside / EXCLUDED_WORK_PART - 1,
				.expected = str("work in %s mode is mostly left out", mode),
				.seen = str("%" PRIu64 " with that mode excluded, %" PRIu64
					    " with the other",
					    outside, inside));
}

static void check_exclude_bits(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);

	if (is_core_pmu(pmu))
		skip_for_erratum(pmu, QEMU_IGNORES_PRIVILEGE);
	expect_left_out(&probe, false);
	expect_left_out(&probe, true);
}

RULE({
	.id = "exclude-bits",
	.says = "exclude_user and exclude_kernel leave out that mode's work.",
	.source = MAN_PAGE ": exclude_user, exclude_kernel",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Program the privilege filter, or refuse the bits with "
	       "PERF_PMU_CAP_NO_EXCLUDE.",
	.applies = counts_our_work,
	.needs = KERNEL_ACCESS,
	.check = check_exclude_bits,
});
