// SPDX-License-Identifier: GPL-2.0
/* Whether an event counts its task's children. */
#include "probes/errata.h"
#include "scenario/fixed.h"

FILE_ORDER(1);

/* With an event that is not inherited, the kernel cannot let parent and child swap theirs. */
#define PARENT(flags) "open 3 dummy task=1; open 1 counter task=1 " flags "; work 1 3; read 1; "
/* Once the parent has gone, only its successor can make the count rise. */
#define SUCCESSOR(flags, how) PARENT(flags) how " 1 2; exit 1; read 1; work 2 3; read 1; "

static void check_inherit(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	require_steps("the event's own task", PARENT("inherit"));
	require_steps("a child, without inherit", SUCCESSOR("", "fork"));
	require_steps("a child", SUCCESSOR("inherit", "fork"));
	require_steps("a child, once it has exited", SUCCESSOR("inherit", "fork") "exit 2; read 1");
	require_steps("a thread", SUCCESSOR("inherit", "thread"));
	require_steps("a thread, once it has exited",
		      SUCCESSOR("inherit", "thread") "exit 2; read 1");
}

RULE({
	.id = "inherit",
	.says = "With inherit, an event counts its task's new processes and threads, and "
		"keeps their counts when they exit; without, it does not.",
	.source = "perf_event_open(2): inherit",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at inherit_event() and sync_child_event(), and at what event_init() "
	       "makes of event->parent.",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_inherit,
});

static void check_inherit_thread(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	expect_steps("a thread", SUCCESSOR("inherit inherit_thread", "thread") "exit 2; read 1");
	expect_steps("a child process", SUCCESSOR("inherit inherit_thread", "fork"));
}

RULE({
	.id = "inherit-thread",
	.says = "With inherit_thread, an event counts new threads, but not new processes.",
	.source = "perf_event_open(2): inherit_thread",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Test CLONE_THREAD in inherit_task_group().",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_inherit_thread,
});

static void check_steers_children(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	require_steps("a child", SUCCESSOR("inherit", "fork"));
	require_steps("a child, after a disable",
		      SUCCESSOR("inherit", "fork") "disable 1; read 1; work 2 3; read 1");
	expect_steps("a child, after a reset",
		     SUCCESSOR("inherit", "fork") "disable 1; reset 1; read 1");
	expect_steps("a child, after an enable",
		     SUCCESSOR("inherit", "fork") "disable 1; read 1; enable 1; work 2 3; read 1");
}

RULE({
	.id = "steers-children",
	.says = "Disabling, resetting and enabling an event does the same to its "
		"children's.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_ENABLE",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Go through child_list, in perf_event_for_each_child().",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_steers_children,
});

#define IN_THREAD \
	PARENT("inherit read_format=group") "open 2 counter task=1 inherit group=1; thread 1 2; "
#define WORK_IN(task) "sleep 1; read 1; work " task " 3; "

static void check_inherit_group(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_COUNTS | AT_WILL);

	need_two_counters(&control);
	if (is_core_pmu(pmu))
		skip_for_erratum(pmu, QEMU_COUNTS_ON_ONE_COUNTER);
	begin_steps(control);
	require_steps("a child, in a group read", IN_THREAD WORK_IN("2") "read 1");
	require_steps("a child, by a sibling", IN_THREAD WORK_IN("2") "read 2");
	require_steps("a grandchild, in a group read",
		      IN_THREAD "thread 2 3; " WORK_IN("3") "read 1");
	require_steps("a grandchild, by a sibling", IN_THREAD "thread 2 3; " WORK_IN("3") "read 2");
}

RULE({
	.id = "inherit-group",
	.says = "Every member of an inherited group counts children and grandchildren, and "
		"a group read includes them while they live.",
	.source = "kernel/events/core.c: inherit_group",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at inherit_group() and perf_read_group().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_inherit_group,
});
