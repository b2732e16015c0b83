// SPDX-License-Identifier: GPL-2.0
/* Event-based branches: a task owns the PMU, and an overflow branches to its own handler. */
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>

#include "drivers/power.h"
#include "engine/access.h"
#include "probes/control.h"
#include "workloads/workload.h"

#define EBB (1ULL << 63)
#define CYCLES 0x1e
#define ON_PMC(number) ((uint64_t)(number) << 16)

static struct probe ebb_event(const struct pmu *pmu)
{
	struct probe probe = generic_probe(pmu, PERF_TYPE_RAW, EBB | ON_PMC(1) | CYCLES);

	probe.attr.pinned = probe.attr.exclusive = 1;
	probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	return probe;
}

#define EXPECT_REFUSED_WITH(base, change)                          \
	do {                                                       \
		struct probe probe = base;                         \
		change;                                            \
		expect_open(#change, EINVAL, probe_errno(&probe)); \
	} while (0)

static void check_ebb_terms(const struct pmu *pmu)
{
	struct probe leader = ebb_event(pmu), member = leader, plain = leader;

	member.group = open_control(&leader);
	EXPECT_REFUSED_WITH(leader, probe.attr.pinned = 0);
	EXPECT_REFUSED_WITH(leader, probe.attr.exclusive = 0);
	EXPECT_REFUSED_WITH(leader, probe.attr.inherit = 1);
	EXPECT_REFUSED_WITH(leader, probe.attr.enable_on_exec = 1);
	EXPECT_REFUSED_WITH(leader, probe.attr.sample_period = CONTROL_PERIOD);
	EXPECT_REFUSED_WITH(leader, probe.attr.sample_type = PERF_SAMPLE_IP);
	EXPECT_REFUSED_WITH(leader, probe.attr.config = EBB | CYCLES);
	if (!access_denied(ACCESS_CPU_WIDE))
		EXPECT_REFUSED_WITH(leader, probe.pid = -1);

	member.attr.pinned = member.attr.exclusive = member.attr.disabled = 0;
	member.attr.config = EBB | ON_PMC(2) | CYCLES;
	EXPECT_REFUSED_WITH(member, probe.attr.config &= ~EBB);
	expect_opens(&member);
	plain.attr.config &= ~EBB;
	EXPECT_REFUSED_WITH(member, probe.group = open_control(&plain));
}

RULE({
	.id = "ebb-terms",
	.says = "An event-based branch opens only for one task, pinned and exclusive, on a "
		"named counter, without sampling, and among its own kind.",
	.source = "Documentation/arch/powerpc/pmu-ebb.rst: Creating an EBB event",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at ebb_event_check(), and at the EBB constraint.",
	.applies = has_power_tables,
	.needs = LIVE_KERNEL,
	.check = check_ebb_terms,
});

#ifdef __powerpc64__
/* As user mode numbers them. */
enum { PMC1 = 771, MMCR0 = 779, EBBHR = 804, EBBRR = 805, BESCR = 806 };

#define BESCR_ENABLE (1ULL << 63 | 1ULL << 32)
#define MMCR0_PMAE 0x4000000
#define PMC_OVERFLOW 0x80000000
#define ROUNDS 3

#define READ_SPR(number)                                                      \
	({                                                                    \
		uint64_t value;                                               \
		__asm__ volatile("mfspr %0, %1" : "=r"(value) : "i"(number)); \
		value;                                                        \
	})
#define WRITE_SPR(number, value) \
	__asm__ volatile("mtspr %0, %1" : : "i"(number), "r"((uint64_t)(value)) : "memory")

/* "rfebb 0": it returns at once, with further branches off, and so needs no register. */
extern const char ebb_handler[];
__asm__(".pushsection .text; .balign 4; ebb_handler: .long 0x4c000124; .popsection");

static sigjmp_buf denied;
static volatile uint32_t refused_instruction;

static void on_illegal_instruction(int signal, siginfo_t *info, void *context)
{
	(void)context;
	refused_instruction = *(const uint32_t *)info->si_addr;
	siglongjmp(denied, signal);
}

/* Each round sleeps, so that the kernel has to save the PMU and restore it. */
static void take_branches(void)
{
	WRITE_SPR(EBBHR, ebb_handler);
	for (int round = 0; round < ROUNDS; round++) {
		uint64_t count;

		WRITE_SPR(EBBRR, 0);
		WRITE_SPR(PMC1, PMC_OVERFLOW - 4 * CONTROL_PERIOD);
		WRITE_SPR(MMCR0, MMCR0_PMAE);
		WRITE_SPR(BESCR, BESCR_ENABLE);
		sleep_us(100);
		wait_until(READ_SPR(EBBRR), TIMEOUT_OVERFLOW);
		count = READ_SPR(PMC1);
		require_that(READ_SPR(EBBRR), "an overflow of PMC1", "a branch to the handler",
			     str("none in round %d, with PMC1 at %#" PRIx64, round + 1, count));
		sleep_us(100);
		require_at_least("PMC1 after a sleep", READ_SPR(PMC1), count,
				 .expected = "it keeps its value", .seen = "it has fallen");
	}
}

static void check_ebb_delivery(const struct pmu *pmu)
{
	struct sigaction action = { .sa_sigaction = on_illegal_instruction,
				    .sa_flags = SA_SIGINFO };
	struct probe probe = ebb_event(pmu);
	int fd;

	working_event_on(pmu, probe.cpu, THAT_SAMPLES);
	fd = open_control(&probe);
	counter_enable(fd);
	sigaction(SIGILL, &action, NULL);
	if (is_scheduled(fd) && !sigsetjmp(denied, 1))
		take_branches();
	else if (is_scheduled(fd))
		require_that(false, "the PMU's registers", "the task may use them",
			     str("SIGILL, for the instruction %#x", refused_instruction));
	else
		rule_skip("it needs the whole PMU, and another event, such as the NMI watchdog's, "
			  "is on it");
}
#else
static void check_ebb_delivery(const struct pmu *pmu)
{
	rule_skip("%s's event-based branches need a 64-bit program", pmu->name);
}
#endif

RULE({
	.id = "ebb-delivery",
	.says = "Each overflow of an event-based branch's counter reaches the task's "
		"handler, though the task has slept.",
	.source = "Documentation/arch/powerpc/pmu-ebb.rst: EBB Handler",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at ebb_switch_in() and ebb_switch_out().",
	.applies = has_power_tables,
	/* Without -icount, QEMU branches from its timer's thread, and may crash. */
	.needs = REAL_HARDWARE,
	.check = check_ebb_delivery,
});
