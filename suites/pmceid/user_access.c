// SPDX-License-Identifier: GPL-2.0
/* Whether a task may read its counters without a system call. */
#include <setjmp.h>
#include <signal.h>
#include <string.h>

#include "common_events.h"
#include "engine/changes.h"
#include "probes/affinity.h"
#include "probes/control.h"

#define SYSCTL "/proc/sys/kernel/perf_user_access"

#ifdef __aarch64__
static sigjmp_buf trapped;

static void on_trap(int signal)
{
	siglongjmp(trapped, signal);
}

static void expect_register(const char *when, bool readable)
{
	struct sigaction action = { .sa_handler = on_trap }, earlier;
	volatile bool was_read = false;

	sigaction(SIGILL, &action, &earlier);
	if (!sigsetjmp(trapped, 1)) {
		__asm__ volatile("mrs xzr, pmccntr_el0" : : : "memory");
		was_read = true;
	}
	sigaction(SIGILL, &earlier, NULL);
	if (was_read != readable)
		rule_fail(when, readable ? "PMCCNTR_EL0 can be read" : "reading PMCCNTR_EL0 traps",
			  was_read ? "it was read" : "SIGILL");
}
#else
static void expect_register(const char *when, bool readable)
{
	rule_note("%s: a 32-bit build does not try whether the register is %s", when,
		  readable ? "readable" : "guarded");
}
#endif

/* @width is that of the counter which the task may read, or 0 if there must be none. */
static void expect_access(const struct pmu *pmu, const char *setting, const char *terms, int width)
{
	const char *when = str("%s with perf_user_access=%s", terms, setting);
	struct probe probe = terms_probe(pmu, terms);
	int fd, seen, error = change_setting(SYSCTL, setting);
	struct ring *ring;

	if (error)
		rule_skip(SYSCTL " cannot be written (%s); run as root", strerror(error));
	pin_to_cpu(probe.cpu);
	probe.attr.pinned = 1;
	fd = open_control(&probe);
	ring = ring_map(fd);
	counter_enable(fd);
	pinned_read(&probe, fd);
	seen = ring->page->cap_user_rdpmc && ring->page->index ? ring->page->pmc_width : 0;
	if (breached(seen != width))
		rule_fail(when, width ? str("a counter of %d bits", width) : "no counter to read",
			  seen ? str("a counter of %d bits", seen) : "no counter to read");
	expect_register(when, width);
	ring_unmap(ring);
	probe_close(fd);
}

static void check_user_access(const struct pmu *pmu)
{
	expect_access(pmu, "0", "event=0x11,rdpmc", 0);
	expect_access(pmu, "1", "event=0x11", 0);
	expect_access(pmu, "1", "event=0x11,rdpmc", 32);
	expect_access(pmu, "1", "event=0x11,rdpmc,long", 64);
}

static bool has_rdpmc_format(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && pmu_format(pmu, "rdpmc");
}

static const struct rule rules[] = {
	{
		.id = "user-access",
		.says = "A task can read its counter exactly if it asks to, and the sysctl allows "
			"it.",
		.source = "Documentation/arch/arm64/perf.rst",
		.oracle = BY_ABI,
		.fix = "Grant access only with both rdpmc and kernel.perf_user_access.",
		.applies = has_rdpmc_format,
		.needs = DISRUPTIVE,
		.check = check_user_access,
	},
};

TOPIC(user_access, rules);
