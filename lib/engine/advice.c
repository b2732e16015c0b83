// SPDX-License-Identifier: GPL-2.0
#include "advice.h"

#include <stdlib.h>
#include <string.h>

#define SHELL_SAFE_BYTES RESULT_NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZ/:"

static const char *component_of(const struct rule *rule, const struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;

	if (rule->owner == OF_DRIVER || pmu->driver.kind == PMU_SOFTWARE)
		return "driver";
	/* To a guest, its hypervisor is both of those. */
	if (identity->hypervisor || identity->emulated)
		return "hypervisor";
	return rule->owner == OF_FIRMWARE ? "firmware" : "silicon";
}

static bool is_shell_safe(const char *text)
{
	return !text[strspn(text, SHELL_SAFE_BYTES)];
}

static char *program_for(const struct result *result)
{
	return xasprintf("pmucheck repro %s RESULT > repro.c", result->name);
}

static char *reproducer(const struct rule *rule, const struct pmu *pmu, const struct result *result)
{
	const struct finding *first = result->findings;
	bool is_named = pmu != &pmu->machine->whole && is_shell_safe(pmu->name);
	bool names_file = is_named && first && is_shell_safe(first->offender) &&
			  pmu_file(pmu, first->offender);

	if (!rule->needs && names_file)
		return xasprintf(CAT_COMMAND "%s/%s", pmu->name, first->offender);
	if (!rule->needs)
		return xasprintf("grep -r . " PMU_ROOT "/%s/", is_named ? pmu->name : "*");
	if (names_file && after_prefix(first->offender, "events/") && first->kind == FINDING_OPEN &&
	    first->error && !strchr(pmu_file(pmu, first->offender), '?'))
		return xasprintf("perf stat%s -e %s/%s/ true", is_core_pmu(pmu) ? "" : " -a",
				 pmu->name, after_prefix(first->offender, "events/"));
	return result->steps.count ? program_for(result) : NULL;
}

void advise(const struct rule *rule, const struct pmu *pmu, struct result *result)
{
	if (!is_failure(result->verdict))
		return;
	result->advice[ADVICE_REPRODUCE] = reproducer(rule, pmu, result);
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
	free(result->advice[ADVICE_REPRODUCE]);
	result->advice[ADVICE_REPRODUCE] = program_for(result);
}
