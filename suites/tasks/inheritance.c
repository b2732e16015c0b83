// SPDX-License-Identifier: GPL-2.0
/* Whether an event counts its task's children. */
#include "probes/task.h"

FILE_ORDER(1);

struct family {
	struct task task;
	struct probe probe;
	int fd;
};

/* Watches a task, which then leaves its work to a successor. */
static struct family start_family(struct probe probe, enum successor successor,
				  enum feature feature)
{
	struct family family = { start_task(probe.pmu), probe, -1 };
	struct probe bystander;

	family.probe.pid = family.task.pid;
	/* With one that is not inherited, the kernel cannot let parent and child swap their events.
	 */
	bystander = software_beside(&family.probe, PERF_COUNT_SW_CPU_CLOCK);
	open_control(&bystander);
	family.fd = open_with_feature(&family.probe, feature);
	counter_enable(family.fd);
	require_task_counts(&family.task, &family.probe, family.fd, "the event's own task");
	hand_on(&family.task, successor);
	return family;
}

static void expect_successor(struct probe probe, enum successor successor, enum feature feature,
			     bool is_counted, const char *offender)
{
	struct family family = start_family(probe, successor, feature);
	uint64_t before;

	if (is_counted)
		require_task_counts(&family.task, &family.probe, family.fd, offender);
	else
		require_task_uncounted(&family.task, &family.probe, family.fd, offender);
	before = pinned_read(&family.probe, family.fd).count;
	end_task(&family.task);
	require_at_least(str("%s, once it has exited", offender),
			 pinned_read(&family.probe, family.fd).count, before,
			 .expected = "its count is kept", .seen = "the total falls");
	probe_close(family.fd);
}

static void check_inherit(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);

	expect_successor(probe, NEW_PROCESS, ALWAYS, false, "a child, without inherit");
	probe.attr.inherit = 1;
	expect_successor(probe, NEW_PROCESS, ALWAYS, true, "a child");
	expect_successor(probe, NEW_THREAD, ALWAYS, true, "a thread");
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
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);

	probe.attr.inherit = 1;
	probe.attr.inherit_thread = 1;
	expect_successor(probe, NEW_THREAD, SYNCHRONOUS_SIGNALS, true, "a thread");
	expect_successor(probe, NEW_PROCESS, SYNCHRONOUS_SIGNALS, false, "a child process");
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
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);
	struct family family;
	uint64_t before;

	probe.attr.inherit = 1;
	family = start_family(probe, NEW_PROCESS, ALWAYS);
	if (!task_counts_within(&family.task, &family.probe, family.fd, TIMEOUT_COUNT))
		rule_blame("tasks.inherit", pmu, "a child is not counted");
	counter_disable(family.fd);
	require_task_uncounted(&family.task, &family.probe, family.fd, "a child, after a disable");
	before = pinned_read(&family.probe, family.fd).count;
	counter_reset(family.fd);
	/* Linux keeps what tasks that have exited counted. */
	require_that(pinned_read(&family.probe, family.fd).count < before, "a child, after a reset",
		     "its count is gone", "the total stays");
	counter_enable(family.fd);
	require_task_counts(&family.task, &family.probe, family.fd, "a child, after an enable");
	end_task(&family.task);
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
