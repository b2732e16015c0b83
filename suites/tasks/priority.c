// SPDX-License-Identifier: GPL-2.0
/* Events that must have a counter, or the whole PMU. */
#include "probes/await.h"

FILE_ORDER(4);

static bool is_in_error(int fd)
{
	struct reading reading;

	return !counter_try_read(fd, &reading);
}

static void check_pinned(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL), flexible = probe;
	int fds[MAX_EVENTS_AT_ONCE], last = 0;

	flexible.attr.pinned = flexible.attr.disabled = probe.attr.disabled = 0;
	/* It comes first, and must give way all the same. */
	open_control(&flexible);
	for (;; last++) {
		fds[last] = open_control(&probe);
		if (!runs_within(fds[last], TIMEOUT_COUNT) || last == MAX_EVENTS_AT_ONCE - 1)
			break;
	}
	if (!last || runs_within(fds[last], TIMEOUT_COUNT))
		rule_skip("the PMU's counters cannot be filled; see the rule on multiplexing");
	require_that(is_in_error(fds[last]), "a pinned event with no counter",
		     "read() gives end of file", "it gives a count");
	/* Any counter will do for an event that fits them all. */
	for_each(fd, fds, last)
		probe_close(*fd);
	require_that(is_in_error(fds[last]), "a pinned event that has failed",
		     "it waits to be enabled", "it runs by itself");
	counter_enable(fds[last]);
	require_counting(&probe, fds[last], "a pinned event that is enabled again");
}

RULE({
	.id = "pinned",
	.says = "A pinned event that finds no counter reads as end of file, until it is "
		"enabled again.",
	.source = "perf_event_open(2): pinned",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Return an error from add() when the PMU is full.",
	.applies = has_core_counters,
	.needs = LIVE_KERNEL,
	.check = check_pinned,
});

static void check_exclusive(const struct pmu *pmu)
{
	struct probe plain = working_event(pmu, THAT_COUNTS | AT_WILL), exclusive = plain;
	int first, second;

	plain.attr.disabled = exclusive.attr.disabled = 0;
	exclusive.attr.exclusive = 1;
	need_two_counters(&plain);
	for (int exclusive_is_first = 0; exclusive_is_first < 2; exclusive_is_first++) {
		first = open_control(exclusive_is_first ? &exclusive : &plain);
		second = open_control(exclusive_is_first ? &plain : &exclusive);
		require_that(!is_scheduled(first) || !is_scheduled(second),
			     exclusive_is_first ? "an event after an exclusive one" :
						  "an exclusive event after another",
			     "they never run at once", "they do");
		probe_close(second);
		probe_close(first);
	}
}

RULE({
	.id = "exclusive",
	.says = "An exclusive event never shares the PMU with another of its task.",
	.source = "perf_event_open(2): exclusive",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at group_can_go_on().",
	.applies = has_core_counters,
	.needs = LIVE_KERNEL,
	.check = check_exclusive,
});
