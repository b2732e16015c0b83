// SPDX-License-Identifier: GPL-2.0
#include "advice.h"

#include <stdlib.h>
#include <string.h>

#define SHELL_SAFE_BYTES RESULT_NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZ/:"

static const char *component_of(const struct rule *rule, const struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;

	if (rule->component == OF_DRIVER || pmu->driver.kind == PMU_SOFTWARE)
		return "driver";
	/* To a guest, its hypervisor is both of those. */
	if (identity->hypervisor || identity->emulated)
		return "hypervisor";
	return rule->component == OF_FIRMWARE ? "firmware" : "silicon";
}

static bool is_shell_safe(const char *text)
{
	return !text[strspn(text, SHELL_SAFE_BYTES)];
}

/* Takes over @command. */
static void set_reproducer(struct result *result, enum tag_kind kind, char *command)
{
	free(result->advice[ADVICE_REPRODUCE]);
	result->advice[ADVICE_REPRODUCE] = command;
	tag_set(&result->reproducer, kind, NULL);
}

static void offer_program(struct result *result)
{
	set_reproducer(result, TAG_MAKES_PROGRAM,
		       xasprintf("pmucheck repro %s RESULT > repro.c", result->name));
}

/* The name of the listed event that @finding saw refused, if perf can open it as it stands. */
static const char *refused_event(const struct pmu *pmu, const struct finding *finding)
{
	bool has_parameters = strchr(pmu_file(pmu, finding->offender), '?');

	if (finding->kind != FINDING_OPEN || !finding->error || has_parameters)
		return NULL;
	return after_prefix(finding->offender, "events/");
}

static void offer_reproducer(const struct rule *rule, const struct pmu *pmu, struct result *result)
{
	const struct finding *first = result->findings;
	bool is_named = pmu != &pmu->machine->whole && is_shell_safe(pmu->name);
	bool names_file = is_named && first && is_shell_safe(first->offender) &&
			  pmu_file(pmu, first->offender);
	const char *event = names_file ? refused_event(pmu, first) : NULL;

	if (!rule->needs && names_file)
		set_reproducer(result, TAG_SHOWS_FILE,
			       xasprintf("cat -v " PMU_ROOT "/%s/%s", pmu->name, first->offender));
	else if (!rule->needs)
		set_reproducer(result, TAG_NONE,
			       xasprintf("grep -r . " PMU_ROOT "/%s/", is_named ? pmu->name : "*"));
	else if (event)
		set_reproducer(result, TAG_NONE,
			       xasprintf("perf stat%s -e %s/%s/ true",
					 is_core_pmu(pmu) ? "" : " -a", pmu->name, event));
	else if (result->steps.count)
		offer_program(result);
}

void advise(const struct rule *rule, const struct pmu *pmu, struct result *result)
{
	if (!is_failure(result->verdict))
		return;
	offer_reproducer(rule, pmu, result);
	if (!result->nr_findings)
		return;
	result_set_text(&result->advice[ADVICE_SOURCE], rule->source);
	result_set_text(&result->advice[ADVICE_FIX], rule->fix);
	result_set_text(&result->advice[ADVICE_COMPONENT], component_of(rule, pmu));
}

void advise_on_splat(struct result *result)
{
	if (!result_has_splat(result))
		return;
	result_set_text(&result->advice[ADVICE_SOURCE],
			"Documentation/process/coding-style.rst: Do not crash the kernel");
	result_set_text(
		&result->advice[ADVICE_FIX],
		"Start from the function that the cause names; dmesg has the whole report.");
	result_set_text(&result->advice[ADVICE_COMPONENT], "driver");
	offer_program(result);
}
