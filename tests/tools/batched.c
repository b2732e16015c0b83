// SPDX-License-Identifier: GPL-2.0
/* A suite of rules for the software PMU, which may run side by side. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine/crew.h"
#include "engine/rule.h"

#define NAPS 2000

/* The tests name a folder, in which each try leaves a mark. */
static const char *mark_of(const char *rule)
{
	return str("%s/%s", getenv("MARKS") ?: "/nonexistent", rule);
}

static void leave_mark(const char *rule)
{
	int fd = open(mark_of(rule), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

	evidence(dprintf(fd, "%d\n", getpid()) > 0);
	close(fd);
}

/* It ends after the next rule, unless that has to wait for it. */
static void waits(const struct pmu *pmu)
{
	(void)pmu;
	leave_mark("waits");
	for (int nap = 0; nap < NAPS && crew_cpu() >= 0 && access(mark_of("passes"), F_OK); nap++)
		usleep(1000);
	rule_note("%s", access(mark_of("passes"), F_OK) ? "alone" : "met");
}

static void passes(const struct pmu *pmu)
{
	(void)pmu;
	leave_mark("passes");
}

static void fails_once(const struct pmu *pmu)
{
	(void)pmu;
	leave_mark("fails-once");
	expect_equal("its CPU in a batch", false, crew_cpu() >= 0);
}

static void leaves(const struct pmu *pmu)
{
	(void)pmu;
	leave_mark("leaves");
	need_to_be_alone();
}

static void fails(const struct pmu *pmu)
{
	(void)pmu;
	leave_mark("fails");
	rule_breach("it", "nothing", "something");
}

static void crashes(const struct pmu *pmu)
{
	(void)pmu;
	leave_mark("crashes");
	raise(SIGKILL);
}

static void hangs(const struct pmu *pmu)
{
	(void)pmu;
	if (!fork())
		leave_mark("hangs");
	pause();
}

#define SOFTWARE_RULE(name, function)      \
	RULE({ .id = name,                 \
	       .says = name,               \
	       .oracle = BY_ABI,           \
	       .breach = WRONG_COUNT,      \
	       .applies = is_software_pmu, \
	       .needs = LIVE_KERNEL,       \
	       .check = function })

SOFTWARE_RULE("waits", waits);
SOFTWARE_RULE("passes", passes);
SOFTWARE_RULE("fails-once", fails_once);
SOFTWARE_RULE("leaves", leaves);
SOFTWARE_RULE("fails", fails);
SOFTWARE_RULE("crashes", crashes);
SOFTWARE_RULE("hangs", hangs);

SUITE_MAIN("events", "nothing")
