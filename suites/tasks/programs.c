// SPDX-License-Identifier: GPL-2.0
/* What exec and prctl do to events. */
#include "scenario/fixed.h"

FILE_ORDER(2);

#define BESIDE_PLAIN(flags) "open 1 counter task=1 " flags "; open 2 counter task=1 disabled; "
#define WAITING BESIDE_PLAIN("disabled enable_on_exec")
/* Only an event with a ring tells of its task in poll(). */
#define LEAVING BESIDE_PLAIN("remove_on_exec") "mmap 1 0; mmap 2 0; "
#define ENABLED "open 1 counter task=1 by=1 disabled; prctl 1 1; work 1 3; "

static void check_enable_on_exec(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	expect_steps("the task, before its exec", WAITING "work 1 3; read 1");
	expect_steps("the new program", WAITING "exec 1; work 1 3; read 1");
	expect_steps("the count of a disabled event without the flag",
		     WAITING "exec 1; work 1 3; read 2");
}

RULE({
	.id = "enable-on-exec",
	.says = "With enable_on_exec, a disabled event starts at the exec, and no other "
		"does.",
	.source = "perf_event_open(2): enable_on_exec",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at perf_event_enable_on_exec().",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_enable_on_exec,
});

static void check_remove_on_exec(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	expect_steps("the task, before its exec", LEAVING "work 1 3; read 1; poll 1");
	expect_steps("the event, after the exec",
		     LEAVING "exec 1; poll 1; read 1; work 1 3; read 1");
	expect_steps("an event without the flag", LEAVING "exec 1; poll 2");
}

RULE({
	.id = "remove-on-exec",
	.says = "With remove_on_exec, an event leaves its task at the exec, and no other "
		"does.",
	.source = "perf_event_open(2): remove_on_exec",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at perf_event_remove_on_exec().",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_remove_on_exec,
});

static void check_prctl(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	require_steps("an event after PR_TASK_PERF_EVENTS_ENABLE", ENABLED "read 1");
	expect_steps("an event after PR_TASK_PERF_EVENTS_DISABLE",
		     ENABLED "prctl 1 0; read 1; work 1 3; read 1");
}

RULE({
	.id = "prctl",
	.says = "prctl() enables and disables the events that a task has opened.",
	.source = "perf_event_open(2): using prctl(2)",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Keep each event on its owner's perf_event_list.",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_prctl,
});
