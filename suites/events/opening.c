// SPDX-License-Identifier: GPL-2.0
/* Every advertised event opens. The other live rules need one that does, so this answers for it. */
#include <string.h>

#include "probes/excuse.h"
#include "probes/expect.h"

struct outcomes {
	size_t opened, failed, excused, unknown;
	const char *excuse;
};

/* The group that @event must join, or -1. *@leader stays open for the next one. */
static int group_for(const struct pmu *pmu, const struct event *event, int *leader)
{
	const struct event *leading;
	struct probe probe;

	if (!pmu->driver.leader || !glob_matches(pmu->driver.led_events, event->name))
		return -1;
	leading = pmu_event(pmu, pmu->driver.leader);
	if (leading && *leader < 0) {
		probe = terms_probe(pmu, leading->terms);
		*leader = probe_open(&probe);
	}
	return *leader < 0 ? -1 : *leader;
}

static bool is_borrowed(const struct pmu *pmu, const struct event *event)
{
	return strcmp(event->name, pmu->driver.borrowed_event ?: "") == 0;
}

static bool supply(const struct pmu *pmu, const char *parameter, struct encoding *encoding)
{
	struct field field;
	struct term known;

	for (const char *rest = pmu->driver.parameters; rest && next_term(&rest, &known);) {
		if (strcmp(known.name, parameter) == 0 && term_field(pmu, parameter, &field)) {
			encoding->config[field.word] |= field_pack(field, known.value);
			return true;
		}
	}
	return false;
}

/* Returns false if a parameter stays at 0 for want of a known value, and so may be refused. */
static bool supply_parameters(const struct pmu *pmu, const struct event *event,
			      struct encoding *encoding)
{
	bool all_known = true;
	struct term term;

	for (const char *rest = event->terms; encoding->has_parameters && next_term(&rest, &term);)
		if (term.is_parameter)
			all_known &= supply(pmu, term.name, encoding);
	return all_known;
}

static void judge_refusal(const struct probe *probe, const struct event *event, int error,
			  struct outcomes *outcomes)
{
	const char *excuse = refusal_excuse(probe, error);
	const char *offender = str("events/%s", event->name);
	const char *expected = str("%s opens", probe_text(probe));

	if (excuse) {
		outcomes->excuse = excuse;
		outcomes->excused++;
		return;
	}
	outcomes->failed += !hypervisor_decides(probe->pmu);
	expect_open(offender, 0, error, .expected = expected,
		    .warns = is_borrowed(probe->pmu, event), .leniency = if_guest(probe->pmu));
}

static struct outcomes open_each(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu);
	struct outcomes outcomes = { 0 };
	int leader = -1;

	for_each_event(event, pmu) {
		struct encoding encoding = { 0 };
		bool is_complete;
		int error;

		if (!encode_terms(pmu, event->terms, &encoding)) {
			outcomes.unknown++;
			continue;
		}
		rule_progress();
		is_complete = supply_parameters(pmu, event, &encoding);
		probe_set_encoding(&probe, &encoding);
		probe.group = group_for(pmu, event, &leader);
		error = probe_errno(&probe);
		if (error && !is_complete)
			outcomes.unknown++;
		else if (!evidence(!error))
			judge_refusal(&probe, event, error, &outcomes);
		else
			outcomes.opened++;
	}
	return outcomes;
}

static void expect_control(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu);
	int error = search_for_control(&probe);

	skip_if_excused(&probe, error);
	if (counts_our_work(pmu) || pmu->driver.probe)
		expect_open("a plain event", 0, error,
			    .expected = str("%s opens", probe_text(&probe)));
	else
		expect_open("a plain event", 0, error,
			    .expected =
				    "sysfs lists one that opens, so that the PMU can be checked",
			    .seen = str("none; %s is %s", probe_text(&probe), outcome_text(error)),
			    .warns = true);
}

static void check_opens(const struct pmu *pmu)
{
	struct outcomes outcomes = open_each(pmu);

	if (has_events(pmu))
		rule_measure("events", outcomes.opened);
	if (outcomes.excused && !outcomes.opened)
		rule_skip("%s", outcomes.excuse);
	if (outcomes.excused)
		rule_note("not checked: %zu events, since %s", outcomes.excused, outcomes.excuse);
	if (outcomes.unknown)
		rule_note(
			"not checked: %zu events that are malformed, or need a value from the user",
			outcomes.unknown);
	if (!outcomes.failed)
		expect_control(pmu);
}

RULE({
	.id = "opens",
	.says = "Every event in events/ can be opened, and where there is none, a plain "
		"one.",
	.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-events",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Hide what this hardware lacks with is_visible(), or correct event_init().",
	.applies = must_open,
	.needs = LIVE_KERNEL,
	.check = check_opens,
});
