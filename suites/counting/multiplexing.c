// SPDX-License-Identifier: GPL-2.0
/* Events take turns when there are more of them than counters. */
#include "probes/control.h"
#include "workloads/workload.h"

#define OFFENDER "one event more than there are counters"
#define EXPECTED "they take turns, and the times say so"
#define LONGEST_INTERVAL_MS 20

struct turns {
	int starved; /* the index of an event that has not had its turn, or -1 */
	bool shared, counted;
};

static struct turns look_at_turns(const struct pmu *pmu, const int *fds, int count)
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

static void check_multiplexing(const struct pmu *pmu)
{
	struct probe probe = counting_control(pmu, -1);
	int usable = usable_counters(&probe), fds[MAX_EVENTS_AT_ONCE];
	struct turns turns = { 0 };

	if (out_of_bounds("counters-free", usable, 0, pmu->driver.counters ?: MAX_EVENTS_AT_ONCE)) {
		rule_fail(OFFENDER, EXPECTED,
			  str("%d claim to run at once on %d counters", usable,
			      pmu->driver.counters));
		return;
	}
	if (!usable)
		end_without_counter(&probe, -1, ANY_INTERFERENCE);
	if (usable == MAX_EVENTS_AT_ONCE && is_core_pmu(pmu)) {
		rule_fail(OFFENDER, EXPECTED, str("%d claim to run at once on one core", usable));
		return;
	}
	if (usable == MAX_EVENTS_AT_ONCE)
		rule_skip("the PMU schedules any number of events, so it never multiplexes");
	if (parse_decimal(pmu_file(pmu, MUX_INTERVAL)) > LONGEST_INTERVAL_MS)
		rule_skip(MUX_INTERVAL " is too long to wait for; set it to 20 or less");
	probe.attr.pinned = probe.attr.disabled = 0;
	for (int i = 0; i <= usable; i++)
		fds[i] = open_control(&probe);
	for (int waited_ms = 0; waited_ms < 2000 && (turns.starved >= 0 || !turns.shared);
	     waited_ms++) {
		spin_for_us(1000);
		turns = look_at_turns(pmu, fds, usable + 1);
	}
	if (!breached(turns.starved >= 0 || !turns.shared)) {
		need_movement(turns.counted);
		return;
	}
	/* Others can free a counter, or take all, while we look. */
	fail_unless_held(find_holders(pmu, ANY_INTERFERENCE), OFFENDER, EXPECTED,
			 turns.starved < 0 ? "each claims to have run all the time" :
					     str("event %d of %d had no turn in 2 s",
						 turns.starved + 1, usable + 1));
}

static const struct rule rules[] = {
	{
		.id = "multiplexing",
		.says = "With more events than counters, each gets a turn.",
		.source = "kernel/events/core.c: perf_rotate_context",
		.oracle = BY_ABI,
		.fix = "Return -EAGAIN from add() when full, and free the counter in del().",
		.applies = has_limited_counters,
		.needs = LIVE_KERNEL,
		.check = check_multiplexing,
	},
};

TOPIC(multiplexing, rules);
