// SPDX-License-Identifier: GPL-2.0
#include "qualify.h"

#include <stdlib.h>
#include <string.h>

#include "engine/filter.h"
#include "formats/cpus.h"
#include "formats/profile.h"
#include "formats/readings.h"

struct subject {
	struct record *record;
	const char *label;
	const struct pmu *pmu; /* NULL if it is absent */
	json_t *wanted, *left_out;
};

static void skip(struct result *result, const char *cause)
{
	result->verdict = VERDICT_SKIP;
	result_set_text(&result->cause, cause);
}

static void report_too_few(struct result *result, const char *offender, uint64_t wanted,
			   uint64_t found)
{
	result_add(result, &(struct finding){ FINDING_NUMBER, offender, .value = found,
					      .least = wanted, .most = UINT64_MAX });
}

/* The values are shown as a profile has them, without quotes. @found may be NULL. */
static void report_other_text(struct result *result, const char *offender, const char *wanted,
			      const char *found)
{
	result_add(result,
		   &(struct finding){ FINDING_TEXT, offender, .expected = wanted, .seen = found,
				      .expected_text = wanted, .text = found });
}

static void is_present(const struct subject *subject, struct result *result)
{
	if (!subject->pmu)
		result_add_finding(result, subject->label, "a PMU of this name", "there is none");
}

static void has_its_events(const struct subject *subject, struct result *result)
{
	for_each_key(event, subject->wanted) {
		char *path = xasprintf("events/%s", event);

		if (!pmu_file(subject->pmu, path))
			result_add_finding(result, path, "an event of this name", "no such file");
		free(path);
	}
}

/* How many CPUs there are has another rule. */
static bool is_allowed(const struct subject *subject, const char *key, const char *value)
{
	json_t *allowed = json_object_get(subject->wanted, key);

	if (strcmp(key, "cpu") != 0)
		return json_object_get(allowed, value);
	for_each_key(cpu, allowed)
		if (are_same_cores(cpu, value, false))
			return true;
	return false;
}

static void has_its_cpus(const struct subject *subject, struct result *result)
{
	int wanted = (int)json_integer_value(subject->wanted);
	int found = facts_cpus(&subject->record->facts);

	if (!found)
		skip(result, "the capture does not say which CPUs are online");
	else if (found < wanted)
		report_too_few(result, "online CPUs", wanted, found);
}

static void is_same_board(const struct subject *subject, struct result *result)
{
	for_each_key(key, subject->wanted) {
		json_t *allowed = json_object_get(subject->wanted, key);
		const char *value = facts_get(&subject->record->facts, key) ?: "unknown";

		if (!is_allowed(subject, key, value))
			report_other_text(result, key,
					  json_object_iter_key(json_object_iter(allowed)), value);
	}
}

/* An event that is gone has another rule. */
static void keeps_encodings(const struct subject *subject, struct result *result)
{
	bool any = false;

	for_each_key(name, subject->wanted) {
		const char *wanted = json_string_value(json_object_get(subject->wanted, name));
		const struct event *event = pmu_event(subject->pmu, name);
		struct encoding encoding = { 0 };
		char *path, *seen;

		if (!event)
			continue;
		any = true;
		path = xasprintf("events/%s", name);
		seen = encode_terms(subject->pmu, event->terms, &encoding) ?
			       encoding_text(&encoding) :
			       xasprintf("\"%s\", which cannot be encoded", event->terms);
		if (strcmp(seen, wanted) != 0)
			report_other_text(result, path, wanted, seen);
		free(path);
		free(seen);
	}
	if (!any)
		skip(result, "none of the profile's events is there");
}

static void keeps_readings(const struct subject *subject, struct result *result)
{
	json_t *readings = readings_of(subject->pmu);
	bool any = false;

	for_each_key(path, subject->wanted) {
		const char *wanted = json_string_value(json_object_get(subject->wanted, path));
		const char *seen = json_string_value(json_object_get(readings, path));

		if (!seen && after_prefix(path, "events/"))
			continue;
		any = true;
		if (!reading_holds(path, wanted, seen))
			report_other_text(result, path, wanted, seen);
	}
	if (!any)
		skip(result, "none of the profile's events is there");
	json_decref(readings);
}

static void keeps_counters(const struct subject *subject, struct result *result)
{
	bool any = false;

	for_each_key(name, subject->wanted) {
		uint64_t wanted = json_integer_value(json_object_get(subject->wanted, name));
		const struct result *given = record_find(subject->record, name);
		const struct measurement *found =
			given && given->verdict != VERDICT_SKIP ?
				result_measurement(given, MEASURED_COUNTERS) :
				NULL;

		any |= found != NULL;
		if (found && found->value < wanted)
			report_too_few(result, name, wanted, found->value);
	}
	if (!any)
		skip(result, "no result of this run has counted the PMU's counters");
}

static bool is_selected(const struct subject *subject, const char *name)
{
	return filter_selects(name) && !json_object_get(subject->left_out, name);
}

static void gives_its_results(const struct subject *subject, struct result *result)
{
	size_t left_out = 0;

	for_each_key(name, subject->wanted) {
		if (!is_selected(subject, name))
			left_out++;
		else if (!record_find(subject->record, name))
			result_add_finding(result, name, "a result of this name",
					   "the run has none");
	}
	if (left_out == json_object_size(subject->wanted))
		skip(result,
		     "the profile's results were left out; run without --only, --skip and --after");
	else if (left_out)
		result_note(result, "--only, --skip or --after left out %zu required results",
			    left_out);
}

static void skips_nothing_new(const struct subject *subject, struct result *result)
{
	bool any = false;

	for_each_key(name, subject->wanted) {
		const struct result *given = record_find(subject->record, name);
		char *seen;

		any |= given != NULL;
		if (!given || given->verdict != VERDICT_SKIP ||
		    json_is_true(json_object_get(subject->wanted, name)))
			continue;
		seen = xasprintf("skipped: %s", given->cause ?: "no cause given");
		result_add_finding(result, name, "it is checked", seen);
		free(seen);
	}
	if (!any)
		skip(result, "none of the profile's results for this PMU was in the run");
}

#define SHOW_EVENTS "grep -r . " PMU_ROOT "/*/events"

static const struct profile_rule {
	const char *id, *wants, *says, *fix;
	void (*check)(const struct subject *subject, struct result *result);
	const char *component, *reproducer;
} rules[] = {
	{ "board", "board", "The board and its CPU are those of the profile.",
	  "Use this board's own profile; or add a board or cpu line for it, if it should be alike.",
	  is_same_board, NULL, NULL },
	{ "cpus", "cpus", "As many CPUs are online as in the profile's run.",
	  "Look in dmesg for a socket or a CPU that did not come up, and at maxcpus= and nosmt.",
	  has_its_cpus, "firmware", NULL },
	{ "present", "present", "Each PMU of the profile is there.",
	  "Look for the driver's messages in dmesg; check the kernel's configuration and the "
	  "firmware's tables.",
	  is_present, "firmware", "ls " PMU_ROOT },
	{ "events", "events", "Each event of the profile is offered.",
	  "Compare the driver's event list with that of the kernel which the profile was made on.",
	  has_its_events, "driver", SHOW_EVENTS },
	{ "encodings", "encodings", "Each event of the profile has the same bits.",
	  "Compare the event and its formats with those of the kernel which the profile was made "
	  "on.",
	  keeps_encodings, "driver", SHOW_EVENTS },
	{ "readings", "readings",
	  "Scales, units, formats and all else that a tool reads are those of the profile.",
	  "Compare the file with that of the kernel which the profile was made on.", keeps_readings,
	  "driver", NULL },
	{ "counters", "counters", "The PMU has as many counters as in the profile's run.",
	  "See whether firmware, a hypervisor or the NMI watchdog has taken some.", keeps_counters,
	  "firmware", NULL },
	{ "results", "results", "Each result of the profile is given.",
	  "A rule stops applying when a PMU loses files or changes its kind; `pmucheck diff` shows "
	  "which.",
	  gives_its_results, "driver", NULL },
	{ "no-new-skip", "results", "What the profile's run checked is checked again.",
	  "Do what the skip's cause says, and use the options and privileges of the profile's run.",
	  skips_nothing_new, "driver", NULL },
};

void qualify_plan(json_t *profile, struct strings *own, struct strings *required)
{
	for_each_key(label, profile) {
		json_t *pmu = json_object_get(profile, label),
		       *results = json_object_get(pmu, "results");

		for_each(rule, rules, COUNT_OF(rules))
			if (json_object_get(pmu, rule->wants))
				strings_add(own, xasprintf("profile.%s.%s", label, rule->id));
		for_each_key(name, results)
			strings_add(required, name);
	}
}

static void advise_on(struct result *result, const struct profile_rule *rule)
{
	result_set_text(&result->advice[ADVICE_SOURCE], "the profile");
	result_set_text(&result->advice[ADVICE_FIX], rule->fix);
	result_set_text(&result->advice[ADVICE_COMPONENT], rule->component);
	result_set_text(&result->advice[ADVICE_REPRODUCE], rule->reproducer);
}

struct result qualify_judge(json_t *profile, const char *name, struct record *record,
			    json_t *left_out)
{
	struct result result = result_new(name, VERDICT_PASS, NULL);
	const struct profile_rule *rule = rules;
	const char *label = name_part(name, NAME_PMU);
	json_t *pmu = json_object_get(profile, label);
	struct subject subject = { record, label, find_pmu_labelled(record->machine, label), NULL,
				   left_out };

	while (strcmp(rule->id, name_part(name, NAME_RULE)) != 0)
		rule++;
	subject.wanted = json_object_get(pmu, rule->wants);
	/* A lost PMU is one failure, not four. */
	if (!subject.pmu && json_object_get(pmu, "present") && rule->check != is_present)
		skip(&result, "the profile's PMU is absent");
	else
		rule->check(&subject, &result);
	if (result.nr_findings) {
		result.verdict = VERDICT_FAIL;
		result_set_text(&result.says, rule->says);
		advise_on(&result, rule);
	}
	return result;
}

void qualify_describe(struct catalogue *catalogue)
{
	static const struct suite_program profile = { .name = "profile",
						      .runs_on = "--profile FILE" };

	for_each(rule, rules, COUNT_OF(rules))
		*APPEND(catalogue->rules, catalogue->count) = (struct rule_text){
			.suite = &profile,
			.id = rule->id,
			.level = "MUST",
			.scope = rule->check == is_same_board || rule->check == has_its_cpus ?
					 "system" :
					 "PMU",
			.needs = "a profile",
			.says = rule->says,
			.source = "docs/qualification.md",
			.fix = rule->fix,
			.oracle = "profile",
		};
}
