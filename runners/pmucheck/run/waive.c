// SPDX-License-Identifier: GPL-2.0
#include "waive.h"

#include <stdlib.h>
#include <string.h>

#include "engine/filter.h"

static bool is_offender(const char *listed, const struct finding *finding)
{
	return strcmp(listed, finding->offender) == 0 || glob_matches(listed, finding->offender);
}

/* A glob that was meant for other results must not switch --require-pmu off. */
static bool covers(const struct waiver *waiver, const char *name)
{
	return strcmp(name, CORE_PMU_RESULT) == 0 ? strcmp(waiver->glob, name) == 0 :
						    name_matches(waiver->glob, name);
}

static bool has_splat(const struct result *result)
{
	for_each_finding(finding, result)
		if (strcmp(finding->offender, "kernel log") == 0 ||
		    strcmp(finding->offender, "/proc/sys/kernel/tainted") == 0)
			return true;
	return false;
}

static bool shows(const struct result *result, const struct finding *finding, const char *text)
{
	bool found = finding && strstr(finding->seen, text);

	for_each(note, result->notes.items, result->notes.count)
		found |= after_prefix(*note, "trace: ") && strstr(*note, text);
	for_each_measurement(measured, result)
	{
		char *line = measurement_text(measured);

		found |= strcmp(line, text) == 0;
		free(line);
	}
	return found;
}

/* @finding is NULL for a failure that names no offender. */
static bool fits(const struct waiver *waiver, const struct result *result,
		 const struct finding *finding)
{
	if (!covers(waiver, result->name) ||
	    (waiver->seen && !shows(result, finding, waiver->seen)))
		return false;
	for_each(listed, waiver->offenders.items, waiver->offenders.count)
		if (finding && is_offender(*listed, finding))
			return true;
	return !waiver->offenders.count;
}

static const struct waiver *find_waiver(const struct known *known, const struct result *result,
					const struct finding *finding)
{
	for_each_waiver(waiver, known)
		if (fits(waiver, result, finding))
			return waiver;
	return NULL;
}

static void note_once(struct result *result, const char *text)
{
	for_each(note, result->notes.items, result->notes.count)
		if (strcmp(*note, text) == 0)
			return;
	strings_add(&result->notes, xstrdup(text));
}

void known_mention(const struct known *known, struct result *result)
{
	for_each_finding(finding, result)
		for_each_waiver(waiver, known)
			if (fits(waiver, result, finding))
				note_once(result, waiver->reason);
}

bool known_waives(const struct known *known, const struct result *result)
{
	for_each_finding(finding, result)
		if (!find_waiver(known, result, finding))
			return false;
	return result->verdict == VERDICT_FAIL && !has_splat(result) &&
	       find_waiver(known, result, result->findings);
}

void known_apply(const struct known *known, struct result *result)
{
	size_t waived = 0;

	/* A journal of 1.0 has a splat as a failure, and may have waived what no longer can be. */
	if (result->verdict == VERDICT_KNOWN &&
	    (has_splat(result) || strcmp(result->name, CORE_PMU_RESULT) == 0)) {
		result->verdict = VERDICT_FAIL;
		result_set_text(&result->cause, NULL);
	}
	if (result->verdict != VERDICT_FAIL || has_splat(result))
		return;
	for_each_finding(finding, result)
		waived += find_waiver(known, result, finding) != NULL;
	if (known_waives(known, result)) {
		result->verdict = VERDICT_KNOWN;
		result_set_text(&result->cause,
				find_waiver(known, result, result->findings)->reason);
	} else if (waived) {
		/* What is new goes first, where the summary shows it. */
		struct finding *front = result->findings, moved;

		for_each_finding(finding, result) {
			if (find_waiver(known, result, finding))
				continue;
			moved = *finding;
			memmove(front + 1, front, (finding - front) * sizeof(*front));
			*front++ = moved;
		}
		strings_add(&result->notes,
			    xasprintf("only the last %zu of %zu offenders are known", waived,
				      result->nr_findings));
	}
}

/* Whether a result that @glob matches has, or for all we know may have, the @listed offender. */
static bool still_needed(const char *glob, const char *listed, const struct results *results)
{
	for_each_result(result, results) {
		if (result->verdict == VERDICT_PASS || !name_matches(glob, result->name))
			continue;
		if (!listed || result->verdict == VERDICT_SKIP || result->verdict == VERDICT_ERROR)
			return true;
		for_each_finding(finding, result)
			if (is_offender(listed, finding))
				return true;
	}
	return false;
}

struct strings known_stale(const struct known *known, const struct results *results, bool filtered)
{
	struct strings stale = { 0 };

	for_each_waiver(waiver, known) {
		bool matched = false, exact = false;

		if (!waiver->place)
			continue;
		for_each_result(result, results) {
			matched |= name_matches(waiver->glob, result->name);
			exact |= strcmp(waiver->glob, result->name) == 0;
		}
		if (filtered && !exact)
			continue;
		if (!still_needed(waiver->glob, NULL, results)) {
			strings_add(&stale, xasprintf("%s: %s %s", waiver->place, waiver->glob,
						      matched ? "passes" : "matches no result"));
			continue;
		}
		for_each(listed, waiver->offenders.items, waiver->offenders.count)
			if (!still_needed(waiver->glob, *listed, results))
				strings_add(&stale,
					    xasprintf("%s: %s no longer has the offender %s",
						      waiver->place, waiver->glob, *listed));
	}
	return stale;
}
