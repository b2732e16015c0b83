// SPDX-License-Identifier: GPL-2.0
/* What a group of one PMU may hold, and whether it then runs. */
#include "probes/control.h"
#include "probes/group.h"

FILE_ORDER(1);

#define MAN_PAGE "perf_event_open(2): group_fd"

static void capacity(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_RUNS);
	int known = pmu->driver.counters, usable = known ? known : usable_counters(&probe);
	struct limit group = largest_group(probe, HARDWARE_LEADER);
	/* Validation ignores what others hold, so only a driver without it needs the free count. */
	int counters = group.refusal ? group.size : usable_counters(&probe);

	/* This only stores the number and its bounds. The finding names the group. */
	expect_measured(MEASURED_COUNTERS, NULL, counters, known,
			known ? (uint64_t)known : UINT64_MAX, .excused = true);
	if (!evidence(group.size >= usable) && !known && group.size == 1 && is_system_pmu(pmu))
		rule_note("the driver allows one hardware event in a group, which is its right");
	else if (group.size < usable)
		expect_open(group_text(group.size + 1, HARDWARE_LEADER), 0, group.refusal,
			    .expected = str("it opens, since %d such events can count at once",
					    usable));
	else if (known && group.size > known)
		expect_open(group_text(known + 1, HARDWARE_LEADER), ANY_ERRNO, 0,
			    .expected = str("refused, since the PMU has %d counters", known));
	if (group.refusal == ENOENT || group.refusal == EPERM)
		expect_open("the first member too many", EINVAL, group.refusal,
			    .expected =
				    "refused with EINVAL or ENOSPC, so that perf splits the group",
			    .warns = true);
}

RULE({
	.id = "capacity",
	.says = "A group of as many events as the PMU has counters opens, and where that "
		"number is known, no more.",
	.source = MAN_PAGE,
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Count the leader, each hardware sibling and the new event once.",
	.applies = has_limited_counters,
	.needs = LIVE_KERNEL,
	.check = capacity,
});

static bool largest_runs(const struct probe *probe, enum leader kind, int size)
{
	for (int attempt = 0; attempt < ATTEMPTS_WHEN_DISTURBED; attempt++)
		if (group_runs(probe, kind, size))
			return true;
	return false;
}

static void expect_largest_runs(const struct probe *probe, enum leader kind)
{
	int size = largest_group(*probe, kind).size, usable;
	struct holders holders = { NOBODY_HOLDS, NULL };

	if (!size || evidence(largest_runs(probe, kind, size)))
		return;
	usable = usable_counters(probe);
	rule_measure("counters-free", usable);
	/* No holder explains a driver that accepts any number. */
	if (size < most_at_once(probe->pmu)) {
		holders = find_holders(probe->pmu,
				       usable < size ?
					       (struct missing_counters){ size - usable, size } :
					       ANY_INTERFERENCE);
		/* It may have left before we looked. */
		if (group_runs(probe, kind, size))
			return;
	}
	rule_breach(kind == SOFTWARE_LEADER ? "the largest group under a software leader" :
					      "the largest group",
		    "refused at open, or scheduled",
		    str("%s opened but is never scheduled; %d such events can count at once",
			group_text(size, kind), usable),
		    .leniency = if_held(holders));
	if (holders.certainty != HOLDS)
		return;
	if (!usable || !largest_runs(probe, kind, usable))
		rule_skip("too few counters are free; %s holds them", holders.who);
	rule_note("%d of %d counters are usable, and a group of those runs; %s may hold the rest",
		  usable, size, holders.who);
}

static void can_run(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_RUNS);

	expect_largest_runs(&probe, HARDWARE_LEADER);
}

RULE({
	.id = "can-run",
	.says = "The largest group that opens can be scheduled.",
	.source = "commit edda9051e267 (perf/x86/amd/uncore: Add group validation)",
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "In event_init(), refuse a group that needs more counters than exist.",
	.applies = has_groups,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = can_run,
});

static bool has_events_to_run(const struct pmu *pmu)
{
	return has_groups(pmu) && has_events(pmu) && !has_quirk(pmu, FIRMWARE_DECIDES);
}

/* 1 if it runs, 0 if it opens but does not, -1 if it does not open. */
static int runs_alone(const struct probe *probe)
{
	int fd = probe_open(probe), runs = fd < 0 ? -1 : is_scheduled(fd);

	probe_close(fd);
	return runs;
}

static void events_run(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_RUNS);
	struct holders holders = { NOBODY_HOLDS, NULL };
	size_t ran = 0, stuck = 0;

	probe.attr.type = pmu->type;
	probe.attr.disabled = 0;
	for_each_event(event, pmu) {
		struct encoding encoding;
		int runs = 0;

		if (!encode_event(pmu, event, &encoding))
			continue;
		rule_progress();
		probe_set_encoding(&probe, &encoding);
		for (int attempt = 0; attempt < ATTEMPTS_WHEN_DISTURBED && !runs; attempt++)
			runs = runs_alone(&probe);
		ran += runs > 0;
		if (runs < 0 || evidence(runs))
			continue;
		if (!stuck++)
			holders = find_holders(pmu, ANY_INTERFERENCE);
		if (!runs_alone(&probe))
			rule_breach(str("events/%s", event->name), "alone, it gets a counter",
				    "it opened, but cannot be scheduled",
				    .leniency = if_held(holders));
	}
	rule_measure("events", ran);
	if (ran || stuck)
		return;
	probe = working_event(pmu, THAT_OPENS);
	probe.attr.disabled = 0;
	open_control(&probe);
	rule_skip("no advertised event opens by itself, without a value from the user");
}

RULE({
	.id = "events-run",
	.says = "Each advertised event that opens can be scheduled by itself.",
	.source = "commit e5c23779f93d (arm_pmu: Validate single/group leader events)",
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Refuse in event_init() what add() would never accept.",
	.applies = has_events_to_run,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = events_run,
});

/* A driver may take a larger group at times, but is right to refuse one that could never run. */
static int members_due(const struct pmu *pmu, int largest)
{
	struct probe control = working_event(pmu, THAT_IS_PINNED);
	int usable = usable_counters(&control);

	return usable < largest ? usable : largest;
}

static void software_leader(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_RUNS);
	int plain = largest_group(probe, HARDWARE_LEADER).size;
	struct limit led = largest_group(probe, SOFTWARE_LEADER);
	int size = led.size;

	if (!evidence(size >= plain) && size < members_due(pmu, plain))
		expect_open(
			group_text(size + 1, SOFTWARE_LEADER), 0, led.refusal,
			.expected = str(
				"it opens: the leader needs no counter, and a group of %d opens",
				plain));
	/* Whether the plain group can run is another rule's business. */
	if (size > plain || group_runs(&probe, HARDWARE_LEADER, plain))
		expect_largest_runs(&probe, SOFTWARE_LEADER);
}

RULE({
	.id = "software-leader",
	.says = "A software leader is accepted, takes no counter, and hides no excess.",
	.source = "kernel/events/core.c: move_group",
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Pass over is_software_event() leaders when counting, but still walk their "
	       "siblings.",
	.applies = has_groups,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = software_leader,
});

static void software_siblings(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS), software;
	int size = largest_group(probe, HARDWARE_LEADER).size, members;
	struct group group = open_group(&probe, HARDWARE_LEADER, 1);

	/* One before the hardware members, which the driver then sees, and one after. */
	software = software_beside(&group.member, PERF_COUNT_SW_CPU_CLOCK);
	software.group = group.leader;
	expect_opens(&software);
	extend_group(&group, size);
	if (!group.refusal) {
		expect_opens(&software);
		return;
	}
	members = group.size + 1;
	close_group(&group);
	if (members <= members_due(pmu, size))
		expect_open(
			str("%s and a software sibling", group_text(members, HARDWARE_LEADER)), 0,
			group.refusal,
			.expected = str(
				"it opens: the sibling needs no counter, and a group of %d opens",
				size));
}

RULE({
	.id = "software-siblings",
	.says = "Software siblings are accepted, and take no counter.",
	.source = "kernel/events/core.c: is_software_event",
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Pass over is_software_event() siblings when counting.",
	.applies = has_groups,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = software_siblings,
});

static void survives_refusal(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS), intruder;
	int usable = usable_counters(&probe);
	struct group group = open_group(&probe, HARDWARE_LEADER, usable);
	struct reading reading;

	pinned_read(&probe, group.leader);
	intruder = group.member;
	if (!probe_errno(&intruder)) {
		/* The driver had room, so the core must refuse: only a leader is pinned. */
		close_group(&group);
		group = open_group(&probe, HARDWARE_LEADER, 1);
		intruder = group.member;
		intruder.attr.pinned = 1;
		expect_refused(&intruder, EINVAL);
	}
	/* Starting again makes the driver find its counters anew. */
	counter_restart(group.leader);
	reading = pinned_read(&probe, group.leader);
	require_that(work_until(&probe, group.leader,
				is_core_pmu(pmu) ? HAS_RUN | HAS_COUNTED : HAS_RUN, TIMEOUT_COUNT,
				&reading),
		     "a group that refused a member", "it goes on running", "it stopped");
}

RULE({
	.id = "survives-refusal",
	.says = "A refused member leaves its group working.",
	.source = MAN_PAGE,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Validate on a copy of the PMU's state; event_init() must not touch the "
	       "real one.",
	.applies = has_groups,
	.needs = LIVE_KERNEL,
	.may_damage = true,
	.is_shared = true,
	.check = survives_refusal,
});
