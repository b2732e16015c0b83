// SPDX-License-Identifier: GPL-2.0
#include "outline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct cause {
	const char *text;
	json_t *places;
};

static int commonest_first(const void *left, const void *right)
{
	const struct cause *a = left, *b = right;

	return (int)json_array_size(b->places) - (int)json_array_size(a->places) ?:
		       strcmp(a->text, b->text);
}

const char *skip_heading(const struct result *result)
{
	/* These name a result, and so would differ for each PMU. */
	if (result->tag.kind == TAG_PREREQUISITE)
		return "they build on a check that did not pass";
	return result->cause ?: "no cause given";
}

json_t *skips_by_cause(const struct results *results)
{
	json_t *found = allocated(json_object()), *sorted = allocated(json_object());
	struct cause *causes = NULL;
	size_t count = 0;

	for_each_result(result, results)
		if (result->verdict == VERDICT_SKIP)
			json_array_append_new(member(found, skip_heading(result), json_array),
					      json_integer(result - results->items));
	for_each_key(text, found)
		*APPEND(causes, count) = (struct cause){ text, json_object_get(found, text) };
	if (causes)
		qsort(causes, count, sizeof(*causes), commonest_first);
	for_each(cause, causes, count)
		json_object_set(sorted, cause->text, cause->places);
	free(causes);
	json_decref(found);
	return sorted;
}

static uint64_t total_of(const struct results *results, const char *name)
{
	uint64_t total = 0;

	for_each_result(result, results)
		if (result_measurement(result, name))
			total += result_measurement(result, name)->value;
	return total;
}

static void add_limits_of_counts(const struct record *record, struct strings *limits)
{
	uint64_t validated = total_of(&record->results, "validated");
	uint64_t others =
		total_of(&record->results, "moved") + total_of(&record->results, "not-validated");
	size_t shared = 0;

	if (facts_get(&record->facts, NO_CORE_PMU_FACT))
		strings_add(
			limits,
			xstrdup("Anything about the CPU's own counters: there is no core PMU."));
	else if (facts_get(&record->facts, "emulated"))
		strings_add(limits, xstrdup("How real hardware counts: this machine is emulated."));
	else if (!validated)
		strings_add(limits, xstrdup("That a listed event counts what its name says: none "
					    "was validated."));
	if (validated && others)
		strings_add(limits, xasprintf("That %" PRIu64 " of the %" PRIu64
					      " listed events count what their names say.",
					      others, validated + others));
	for_each_result(result, &record->results)
		shared += result_find_note(result, TAG_SHARED) != NULL;
	if (shared)
		strings_add(limits, xasprintf("That like instances behave alike: %zu results are "
					      "another's. --thorough checks each.",
					      shared));
	strings_add(limits,
		    xstrdup("That nothing fails rarely, or under load: a pass is one try."));
}

struct strings limits_of(const struct record *record)
{
	struct strings limits = { 0 };

	if (record_is_partial(record))
		strings_add(&limits, xstrdup("Whatever --only, --skip or --after left out."));
	if (is_from_capture(&record->facts))
		strings_add(
			&limits,
			xstrdup("That any event opens or counts: only a copy of sysfs was read."));
	else if (record->results.denial)
		strings_add(&limits,
			    xstrdup("That any event opens or counts: only sysfs could be read."));
	else
		add_limits_of_counts(record, &limits);
	return limits;
}

char *rule_of(const struct result *result)
{
	return xasprintf("%s.%s", name_part(result->name, NAME_SUITE),
			 name_part(result->name, NAME_RULE));
}
