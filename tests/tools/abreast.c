// SPDX-License-Identifier: GPL-2.0
/* A suite whose rules take four turns in three lanes, for the tests of the engine. */
#include <signal.h>
#include <unistd.h>

#include "engine/lanes.h"
#include "made_up_rule.h"
#include "probes/probe.h"

static void (*action)(int turn);

/* The turns act from the last to the first, but for the third, which follows in the first's lane.
 */
static void take(size_t turn, const void *context)
{
	static const int meetings[] = { 2, 1, 0, 0 };
	struct probe probe = probe_for(context);

	trace_restart();
	trace_add(STEP_PIN, (int64_t)turn, 0, 0);
	probe_open(&probe);
	for (int meeting = 0; meeting < meetings[turn]; meeting++)
		lanes_meet();
	action((int)turn);
}

static void run(const struct pmu *pmu, void (*each)(int turn))
{
	action = each;
	rule_note("before");
	if (!lanes_run(&(struct turns){ 4, (const int[]){ 0, 1, 0, 2 }, take, pmu }))
		rule_end();
	rule_note("after");
}

static void report(int turn)
{
	rule_note("%d", turn);
	rule_measure("last", turn);
	rule_measure_least("least", turn == 1 ? 1 : 9);
	rule_measure_until_wrong("wrong", turn, 0, 0);
	expect_equal(str("turn %d", turn), 0, turn % 2);
}

static void skip_second(int turn)
{
	if (turn == 1)
		rule_skip("the second cannot");
	expect_equal(str("turn %d", turn), 0, turn);
}

static void crash_last(int turn)
{
	if (turn == 3)
		raise(SIGKILL);
}

static void hang_last(int turn)
{
	if (turn == 3)
		pause();
}

#define TURNS_RULE(name, each)                          \
	static void check_##each(const struct pmu *pmu) \
	{                                               \
		run(pmu, each);                         \
	}                                               \
	LIVE_RULE(name, check_##each)

TURNS_RULE("reports", report);
TURNS_RULE("skips", skip_second);
TURNS_RULE("crashes", crash_last);
TURNS_RULE("hangs", hang_last);

SUITE_MAIN("events", "nothing")
