// SPDX-License-Identifier: GPL-2.0
/* What exec and prctl do to events. */
#include <sys/mman.h>
#include <sys/prctl.h>

#include "probes/task.h"

FILE_ORDER(2);

static void check_enable_on_exec(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);
	struct task task = start_task(pmu);
	int plain, waiting;

	probe.pid = task.pid;
	plain = open_control(&probe);
	probe.attr.enable_on_exec = 1;
	waiting = open_control(&probe);
	require_task_uncounted(&task, &probe, waiting, "the task, before its exec");
	exec_task(&task);
	end_task(&task);
	require_at_least("the new program", pinned_read(&probe, waiting).count, 1,
			 .expected = "it is counted", .seen = "it is not");
	require_equal("the count of a disabled event without the flag", 0,
		      pinned_read(&probe, plain).count);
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
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);
	struct task task = start_task(pmu);
	int plain, removed;

	probe.pid = task.pid;
	plain = open_control(&probe);
	probe.attr.remove_on_exec = 1;
	removed = open_with_feature(&probe, SYNCHRONOUS_SIGNALS);
	ring_map_as(plain, 0, PROT_READ);
	ring_map_as(removed, 0, PROT_READ);
	counter_enable(removed);
	require_task_counts(&task, &probe, removed, "the task, before its exec");
	exec_task(&task);
	require_that(hangs_up(removed, WAKEUP_TIMEOUT_MS), "the event, after the exec",
		     "it has left its task", "it has not");
	/* The kernel takes all events from a program that gains privileges. */
	if (prctl(PR_GET_DUMPABLE, 0, 0, 0, 0) == 1)
		require_that(!hangs_up(plain, 0), "an event without the flag",
			     "it stays with its task", "it has left");
	end_task(&task);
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
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);
	int fd = open_control(&probe);

	prctl(PR_TASK_PERF_EVENTS_ENABLE, 0, 0, 0, 0);
	require_counting(&probe, fd, "an event after PR_TASK_PERF_EVENTS_ENABLE");
	prctl(PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0);
	require_still(&probe, fd, "an event after PR_TASK_PERF_EVENTS_DISABLE");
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
