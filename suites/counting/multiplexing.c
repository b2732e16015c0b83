// SPDX-License-Identifier: GPL-2.0
/* Events take turns when there are more of them than counters. */
#include "checks.h"
#include "probes/capacity.h"
#include "probes/workload.h"

/* Returns the index of an event that has not had its turn, or -1. */
static int find_starved(const struct pmu *pmu, const int *fds, int count, bool *shared)
{
	for (int i = 0; i < count; i++) {
		struct reading reading = counter_read(fds[i]);

		*shared |= reading.time_running < reading.time_enabled;
		if (!reading.time_running || (is_core_pmu(pmu) && !reading.count))
			return i;
	}
	return -1;
}

void check_multiplexing(const struct pmu *pmu)
{
	struct probe probe = pinned_probe(pmu);
	int usable = usable_counters(&probe), fds[MAX_EVENTS_AT_ONCE], starved = 0;
	int interval_ms = parse_decimal(pmu_file(pmu, MUX_INTERVAL));
	bool shared = false;

	if (pmu->driver.counters && usable > pmu->driver.counters) {
		rule_fail("one event more than there are counters",
			  "they take turns, and the times say so",
			  str("%d claim to run at once on %d counters", usable,
			      pmu->driver.counters));
		return;
	}
	if (!usable || usable == MAX_EVENTS_AT_ONCE)
		rule_skip(
			usable ? "the PMU schedules any number of events, so it never multiplexes" :
				 "no counter is free; stop other users of the PMU");
	if (interval_ms > 20)
		rule_skip(MUX_INTERVAL " is too long to wait for; set it to 20 or less");
	probe.attr.pinned = probe.attr.disabled = 0;
	for (int i = 0; i <= usable; i++)
		fds[i] = open_or_skip(&probe);
	for (int waited_ms = 0; waited_ms < 2000 && (starved >= 0 || !shared); waited_ms++) {
		spin_for_us(1000);
		starved = find_starved(pmu, fds, usable + 1, &shared);
	}
	if (starved < 0 && shared)
		return;
	if (possible_holder(pmu))
		rule_skip("the free counters changed during the check; %s may use them",
			  possible_holder(pmu));
	rule_fail("one event more than there are counters", "they take turns, and the times say so",
		  starved < 0 ? "each claims to have run all the time" :
				str("event %d of %d had no turn in 2 s", starved + 1, usable + 1));
}
