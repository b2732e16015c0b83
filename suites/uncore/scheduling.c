// SPDX-License-Identifier: GPL-2.0
#include "probes/control.h"
#include "probes/registers.h"
#include "probes/variety.h"

FILE_ORDER(2);

/* Far more than any driver lists in a row. */
#define MAX_CODE 0xff

enum outcome { REFUSED, STUCK, RUNS };

/* Opens @leader pinned, and @member in its group if there is one. */
static enum outcome try_to_run(struct probe leader, const struct probe *member)
{
	enum outcome outcome = REFUSED;
	int fd, second = -1;

	leader.attr.disabled = 0;
	fd = probe_open(&leader);
	if (fd >= 0 && member) {
		struct probe joining = *member;

		joining.attr.pinned = joining.attr.disabled = 0;
		joining.group = fd;
		second = probe_open(&joining);
	}
	if (fd >= 0 && (!member || second >= 0))
		outcome = is_scheduled(fd) ? RUNS : STUCK;
	probe_close(second);
	probe_close(fd);
	return outcome;
}

static bool is_flag(const struct format *format)
{
	return __builtin_popcountll(format->field.mask) == 1;
}

static bool has_flags(const struct pmu *pmu)
{
	for_each_format(format, pmu)
		if (is_flag(format))
			return is_system_pmu(pmu) && !has_quirk(pmu, FIRMWARE_DECIDES);
	return false;
}

static void check_flagged_pair_runs(const struct pmu *pmu)
{
	struct probe plain = working_event(pmu, THAT_RUNS);
	int tried = 0;

	if (try_to_run(plain, &plain) != RUNS)
		rule_skip("two plain events do not run as a group; see the rules capacity and "
			  "can-run");
	for_each_format(format, pmu) {
		struct probe flagged = with_field(plain, format, 1);

		if (!is_flag(format) || try_to_run(flagged, NULL) != RUNS)
			continue;
		tried++;
		expect_that(try_to_run(plain, &flagged) != STUCK,
			    str("a group of two that differ in %s", format->name),
			    "refused at open, or scheduled", "it opened, but cannot be scheduled",
			    .leniency = if_held(find_holders(pmu, ANY_INTERFERENCE)));
	}
	if (!tried)
		rule_skip(
			"the PMU's plainest event does not run with any of its one-bit fields set");
}

RULE({
	.id = "flagged-pair-runs",
	.says = "Two events that differ in a one-bit field are refused as a group, or run.",
	.source = "drivers/perf/arm_smmuv3_pmu.c: smmu_pmu_events_compatible",
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Where counters share a filter, compare the members' filters in "
	       "event_init().",
	.applies = has_flags,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = check_flagged_pair_runs,
});

static bool has_filters(const struct pmu *pmu)
{
	for_each_format(format, pmu)
		if (is_system_pmu(pmu) && has_events(pmu) && is_filter(pmu, format))
			return !has_quirk(pmu, FIRMWARE_DECIDES);
	return false;
}

/* A stuck event only reads as not counted. It fails if it shows a counter to be lost for good. */
static void report_stuck(const struct pmu *pmu, bool has_lost_counter, const char *offender,
			 const char *seen)
{
	struct holders holders = find_holders(pmu, ANY_INTERFERENCE);

	rule_breach(offender, "refused at open, or scheduled", seen, .warns = !has_lost_counter,
		    .leniency = if_held(holders));
}

static void expect_not_stuck(struct probe probe, bool has_run_before, const char *offender)
{
	if (!evidence(try_to_run(probe, NULL) != STUCK))
		report_stuck(probe.pmu, has_run_before, offender,
			     "it opened, but cannot be scheduled");
}

/* A driver that fails this may lose the counter until reboot, so real hardware is spared. */
static bool has_code_field(const struct pmu *pmu)
{
	return (has_ram_registers(pmu) || is_watched(pmu)) && pmu_format(pmu, "event") &&
	       has_events(pmu);
}

static bool is_advertised(const struct pmu *pmu, struct field field, uint64_t code)
{
	for_each_event(event, pmu) {
		struct encoding encoding = { 0 };

		if (encode_terms(pmu, event->terms, &encoding) &&
		    field_unpack(field, encoding.config[field.word]) == code)
			return true;
	}
	return false;
}

static void check_unlisted_code_runs(const struct pmu *pmu)
{
	struct field field = pmu_format(pmu, "event")->field;
	struct probe control = working_event(pmu, THAT_RUNS), probe;
	int before = usable_counters(&control), after;
	uint64_t code = 0;

	while (code <= MAX_CODE && is_advertised(pmu, field, code))
		code++;
	if (!field_holds(field, code))
		rule_skip("the PMU lists every code that its event field can hold");
	probe = terms_probe(pmu, str("event=%llu", (unsigned long long)code));
	probe.attr.pinned = 1;
	if (evidence(try_to_run(probe, NULL) != STUCK))
		return;
	after = usable_counters(&control);
	if (after < before)
		rule_measure("lost-counters", before - after);
	report_stuck(
		pmu, after < before, "the lowest code that sysfs does not list",
		str("%s opened, but cannot be scheduled; %d counters were usable, and now %d are",
		    probe_text(&probe), before, after));
}

RULE({
	.id = "unlisted-code-runs",
	.says = "An event code that sysfs does not list is refused at open, or runs. That "
		"only warns, unless it costs the PMU a counter.",
	.source = "include/linux/perf_event.h: event_init",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Validate the code in event_init(); add() must free its counter if it "
	       "fails.",
	.applies = has_code_field,
	.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
	.may_damage = true,
	.check = check_unlisted_code_runs,
});

static void check_filters_run(const struct pmu *pmu)
{
	struct probe plain = working_event(pmu, THAT_RUNS), all = plain;

	if (try_to_run(plain, NULL) != RUNS)
		rule_blame("uncore.opens-enabled", pmu, "events that start enabled are refused");
	for_each_format(format, pmu) {
		if (!is_filter(pmu, format))
			continue;
		expect_not_stuck(with_field(plain, format, 1), false,
				 str("the control with %s=1", format->name));
		if (try_to_run(with_field(all, format, 1), NULL) == RUNS)
			all = with_field(all, format, 1);
	}
	expect_not_stuck(plain, true, "the control, after those with filters");
}

RULE({
	.id = "filters-run",
	.says = "An event with a filter leaves the PMU usable. One that opens and cannot "
		"run only warns.",
	.source = "include/linux/perf_event.h: event_init",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Check each field in event_init(), and undo in del() what add() set up.",
	.applies = has_filters,
	.needs = CPU_WIDE_ACCESS,
	.may_damage = true,
	.is_shared = true,
	.check = check_filters_run,
});
