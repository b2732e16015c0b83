// SPDX-License-Identifier: GPL-2.0
/* Events take turns when there are more of them than counters. */
#include <string.h>

#include "probes/full_group.h"

FILE_ORDER(3);

#define OFFENDER "one event more than there are counters"
#define EXPECTED "they take turns, and the times say so"

struct turns {
	int starved; /* the index of an event that has not had its turn, or -1 */
	bool shared, counted;
};

static struct turns read_turns(const struct pmu *pmu, const int *fds, int count)
{
	struct turns turns = { .starved = -1 };

	for (int i = count - 1; i >= 0; i--) {
		struct reading reading = counter_read(fds[i]);

		turns.shared |= reading.time_running < reading.time_enabled;
		turns.counted |= reading.count != 0;
		if (!reading.time_running || (is_core_pmu(pmu) && !reading.count))
			turns.starved = i;
	}
	return turns;
}

static bool all_take_turns(struct turns turns)
{
	return turns.starved < 0 && turns.shared;
}

static const char *turns_text(struct turns turns, const char *starved)
{
	return turns.starved < 0 ? "each claims to have run all the time" :
				   str("%s had no turn", starved);
}

static struct turns await_turns(const struct pmu *pmu, const int *fds, int count)
{
	struct wait wait = { .timeout = TIMEOUT_TURN };
	struct turns turns = { 0 };

	while (!all_take_turns(turns) && wait_step(&wait))
		turns = read_turns(pmu, fds, count);
	return turns;
}

static void need_quick_turns(const struct pmu *pmu)
{
	if (parse_decimal(pmu_file(pmu, MUX_INTERVAL)) > LONGEST_MUX_INTERVAL_MS)
		rule_skip(MUX_INTERVAL " is too long to wait for; set it to %d or less",
			  LONGEST_MUX_INTERVAL_MS);
}

static void check_multiplexing(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	int usable = usable_counters(&probe), fds[MAX_EVENTS_AT_ONCE];
	struct turns turns;

	if (!expect_measured("counters-free", OFFENDER, usable, 0,
			     pmu->driver.counters ?: MAX_EVENTS_AT_ONCE, .expected = EXPECTED,
			     .seen = str("%d claim to run at once on %d counters", usable,
					 pmu->driver.counters)))
		return;
	if (!usable)
		end_without_counter(&probe, -1, ANY_INTERFERENCE);
	if (usable == MAX_EVENTS_AT_ONCE && is_core_pmu(pmu)) {
		rule_breach(OFFENDER, EXPECTED, str("%d claim to run at once on one core", usable));
		return;
	}
	if (usable == MAX_EVENTS_AT_ONCE)
		rule_skip("the PMU schedules any number of events, so it never multiplexes");
	need_quick_turns(pmu);
	probe.attr.pinned = probe.attr.disabled = 0;
	for (int i = 0; i <= usable; i++)
		fds[i] = open_control(&probe);
	turns = await_turns(pmu, fds, usable + 1);
	/* Others can free a counter, or take all, while we look. */
	if (expect_that(all_take_turns(turns), OFFENDER, EXPECTED,
			turns_text(turns, str("event %d of %d", turns.starved + 1, usable + 1)),
			.leniency = if_held(find_holders(pmu, ANY_INTERFERENCE))))
		need_movement(pmu, turns.counted);
}

RULE({
	.id = "multiplexing",
	.says = "With more events than counters, each gets a turn.",
	.source = "kernel/events/core.c: perf_rotate_context",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Return -EAGAIN from add() when full, and free the counter in del().",
	.applies = has_limited_counters,
	.needs = LIVE_KERNEL,
	.may_damage = true,
	.is_shared = true,
	.check = check_multiplexing,
});

/* With the lone event on a counter, all of the group but its last member fits. */
static void check_groups_take_turns(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	int size = count_free_counters(&probe, MAX_EVENTS_AT_ONCE), fds[MAX_EVENTS_AT_ONCE + 1];
	struct group group;
	struct turns turns;

	if (size < 2 || size < usable_counters(&probe))
		rule_skip("it needs a group of several events that takes every free counter");
	need_quick_turns(pmu);
	probe.attr.pinned = probe.attr.disabled = 0;
	fds[0] = open_control(&probe);
	group = open_group(&probe, HARDWARE_LEADER, size);
	memcpy(fds + 1, group.fds, group.size * sizeof(*fds));
	counter_steer(group.leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
	turns = await_turns(pmu, fds, group.size + 1);
	expect_that(all_take_turns(turns), "an event, and a group that needs every counter",
		    EXPECTED,
		    turns_text(turns, turns.starved ? "a member of the group" : "the lone event"),
		    .leniency = if_held(find_holders(pmu, ANY_INTERFERENCE)));
}

RULE({
	.id = "groups-take-turns",
	.says = "A group that needs every counter takes turns, whole, with an event "
		"outside it.",
	.source = "kernel/events/core.c: group_sched_in",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Free what a group had taken when one of its members does not fit, in del() "
	       "or cancel_txn().",
	.applies = has_core_counters,
	.needs = LIVE_KERNEL,
	.may_damage = true,
	.check = check_groups_take_turns,
});
