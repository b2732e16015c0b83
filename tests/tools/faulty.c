// SPDX-License-Identifier: GPL-2.0
/* A suite whose rules misbehave on purpose, for the tests of the worker and the runner. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine/changes.h"
#include "made_up_rule.h"

/* Stands in for a sysctl: the tests name an ordinary file. */
static void change_file(void)
{
	if (getenv("SETTING_FILE"))
		change_setting(getenv("SETTING_FILE"), "changed");
}

static void holds(const struct pmu *pmu)
{
	evidence(pmu->machine->nr_pmus);
	change_file();
}

static void crashes(const struct pmu *pmu)
{
	holds(pmu);
	signal(SIGSEGV, SIG_DFL);
	raise(SIGSEGV);
}

static void hangs(const struct pmu *pmu)
{
	holds(pmu);
	for (;;)
		pause();
}

static void ignores_sigterm(const struct pmu *pmu)
{
	signal(SIGTERM, SIG_IGN);
	hangs(pmu);
}

static void exits(const struct pmu *pmu)
{
	holds(pmu);
	_exit(0);
}

LIVE_RULE("first", holds);
LIVE_RULE("crashes", crashes);
LIVE_RULE("hangs", hangs);
LIVE_RULE("ignores-sigterm", ignores_sigterm);
LIVE_RULE("exits", exits);
LIVE_RULE("last", holds);

SUITE_MAIN("events", "nothing")
