// SPDX-License-Identifier: GPL-2.0
#include "qualify.h"

#include <stdlib.h>
#include <string.h>

#include "engine/filter.h"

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
		strings_add(&result->notes,
			    xasprintf("--only, --skip or --after left out %zu required results",
				      left_out));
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

static const struct profile_rule {
	const char *id, *wants, *says, *fix;
	void (*check)(const struct subject *subject, struct result *result);
} rules[] = {
	{ "present", "present", "Each PMU of the profile is there.",
	  "Look for the driver's messages in dmesg; check the kernel's configuration and the "
	  "firmware's tables.",
	  is_present },
	{ "events", "events", "Each event of the profile is offered.",
	  "Compare the driver's event list with that of the kernel which the profile was made on.",
	  has_its_events },
	{ "results", "results", "Each result of the profile is given.",
	  "A rule stops applying when a PMU loses files or changes its kind; `pmucheck diff` shows "
	  "which.",
	  gives_its_results },
	{ "no-new-skip", "results", "What the profile's run checked is checked again.",
	  "Do what the skip's cause says, and use the options and privileges of the profile's run.",
	  skips_nothing_new },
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
			.scope = "PMU",
			.needs = "a profile",
			.says = rule->says,
			.source = "docs/qualification.md",
			.fix = rule->fix,
			.oracle = "profile",
		};
}
