// SPDX-License-Identifier: GPL-2.0
/* Hardware breakpoints and watchpoints count each access, and no other. */
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>

#include "probes/counter.h"
#include "probes/errata.h"
#include "probes/excuse.h"

#define TIMES 5

/* Far apart, since hardware may watch a whole line and leave the rest to software. */
static struct {
	volatile uint32_t word;
} __attribute__((aligned(1024))) watched, neighbour;

static __attribute__((noinline)) void called(void)
{
	neighbour.word = 0;
}

static struct probe breakpoint(const struct pmu *pmu, uint32_t type, uintptr_t address,
			       uint64_t length)
{
	struct probe probe = probe_for(pmu);

	probe.cpu = -1;
	probe.attr.bp_type = type;
	probe.attr.bp_addr = address;
	probe.attr.bp_len = length;
	return probe;
}

static struct probe watchpoint(const struct pmu *pmu, uint32_t type, volatile uint32_t *word)
{
	return breakpoint(pmu, type, (uintptr_t)word, sizeof(*word));
}

static int start(const struct probe *probe, const char *kind)
{
	int fd = probe_open(probe);

	if (probe->attr.exclude_kernel)
		skip_for_erratum(probe->pmu, QEMU_MISSES_USER_WATCHPOINTS);
	if (fd < 0) {
		skip_if_excused(probe, -fd);
		rule_skip("%s is %s; the CPU may have none, or none that is free", kind,
			  outcome_text(-fd));
	}
	counter_enable(fd);
	return fd;
}

/* Each a different number of times. */
static uint64_t count_accesses(int fd)
{
	counter_reset(fd);
	for (int i = 0; i < TIMES; i++) {
		watched.word = i;
		(void)watched.word;
		(void)watched.word;
		for (int j = 0; j < 4; j++)
			neighbour.word = j;
	}
	return counter_read(fd).count;
}

static void check_watchpoints(const struct pmu *pmu)
{
	struct probe writes = watchpoint(pmu, HW_BREAKPOINT_W, &watched.word);
	struct probe both = watchpoint(pmu, HW_BREAKPOINT_RW, &watched.word);
	int fd = start(&writes, "a watchpoint");

	require_equal("a watchpoint for writes", TIMES, count_accesses(fd));
	counter_disable(fd);
	require_equal("a disabled watchpoint", 0, count_accesses(fd));
	probe_close(fd);
	require_equal("a watchpoint for reads and writes", 3 * TIMES,
		      count_accesses(start(&both, "a watchpoint for reads")));
}

static bool is_breakpoint_pmu(const struct pmu *pmu)
{
	return pmu->driver.fixed_type == PERF_TYPE_BREAKPOINT;
}

RULE({
	.id = "watchpoints",
	.says = "A watchpoint counts each write, or each access, to its address while it "
		"is enabled, and no other.",
	.source = "perf_event_open(2): bp_type",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at the architecture's debug handler, and at how it steps over the "
	       "access.",
	.applies = is_breakpoint_pmu,
	.needs = LIVE_KERNEL,
	.check = check_watchpoints,
});

static void check_instructions(const struct pmu *pmu)
{
	void (*volatile call)(void) = called;
	bool is_x86 = pmu->machine->identity.arch == ARCH_X86;
	struct probe probe =
		breakpoint(pmu, HW_BREAKPOINT_X, (uintptr_t)called, is_x86 ? sizeof(long) : 4);
	int fd = start(&probe, "a breakpoint on an instruction");

	for (int i = 0; i < TIMES; i++)
		call();
	require_equal("a breakpoint on a function", TIMES, counter_read(fd).count);
}

RULE({
	.id = "instructions",
	.says = "A breakpoint counts each time that its instruction runs.",
	.source = "perf_event_open(2): HW_BREAKPOINT_X",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at the architecture's debug handler, and at how it steps over the "
	       "instruction.",
	.applies = is_breakpoint_pmu,
	.needs = LIVE_KERNEL,
	.check = check_instructions,
});

static void check_moves(const struct pmu *pmu)
{
	struct probe probe = watchpoint(pmu, HW_BREAKPOINT_W, &watched.word);
	int fd = start(&probe, "a watchpoint");

	probe.attr.bp_addr = (uintptr_t)&neighbour.word;
	probe.attr.disabled = 0;
	if (ioctl(fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &probe.attr)) {
		int error = errno;

		need_feature(pmu, MODIFIED_BREAKPOINTS);
		require_call("PERF_EVENT_IOC_MODIFY_ATTRIBUTES", 0, error);
	}
	require_equal("a watchpoint that has been moved", 4 * TIMES, count_accesses(fd));
}

RULE({
	.id = "moves",
	.says = "A watchpoint that is given a new address watches that one alone.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_MODIFY_ATTRIBUTES",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at modify_user_hw_breakpoint_check().",
	.applies = is_breakpoint_pmu,
	.needs = LIVE_KERNEL,
	.check = check_moves,
});

SUITE_MAIN("breakpoints", "the breakpoint PMU")
