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

static const struct rule rules[] = {
	RULE("first", holds), RULE("crashes", crashes),
	RULE("hangs", hangs), RULE("ignores-sigterm", ignores_sigterm),
	RULE("exits", exits), RULE("last", holds),
};

TOPIC(only, rules);

SUITE_MAIN("events", "nothing", only_topic)
