// SPDX-License-Identifier: GPL-2.0
#include "json_parts.h"

#include <stdlib.h>
#include <string.h>

#include "base/letters.h"

json_t *pack_strings(const struct strings *list)
{
	json_t *array = json_array();

	for_each(text, list->items, list->count)
		json_array_append_new(array, json_string(*text));
	return array;
}

/* Jansson's integers are signed, so a larger number is rounded to a real. */
static json_t *pack_number(uint64_t number)
{
	return number > INT64_MAX ? json_real((double)number) : json_integer(number);
}

static json_t *pack_measurements(const struct result *result)
{
	json_t *object = json_object();

	for_each_measurement(measured, result) {
		json_t *least = measured->least ? pack_number(measured->least) : NULL;
		json_t *most = measured->most != UINT64_MAX ? pack_number(measured->most) : NULL;

		json_object_set_new(object, measured->name,
				    json_pack("{soso*so*}", "value", pack_number(measured->value),
					      "least", least, "most", most));
	}
	return object;
}

/* A number stays a string if it is in hexadecimal, or too large for Jansson. */
static json_t *pack_field(enum finding_field field, const char *text)
{
	bool is_number = field == FIELD_VALUE || field == FIELD_LEAST || field == FIELD_MOST;
	const char *rest = text;
	uint64_t number;

	if (is_number && scan_digits(&rest, 10, &number) && !*rest && number <= INT64_MAX)
		return json_integer(number);
	return json_string(text);
}

static json_t *pack_finding(const struct finding *finding)
{
	char *subject = finding_subject(finding);
	int cpu = finding_cpu(finding);
	json_t *object =
		allocated(json_pack("{ssssssssso*}", "offender", finding->offender, "expected",
				    finding->expected, "seen", finding->seen, "subject", subject,
				    "cpu", cpu < 0 ? NULL : json_integer(cpu)));

	for (enum finding_field field = 0; field < NR_FINDING_FIELDS; field++) {
		char *text = finding_get(finding, field);

		if (text)
			json_object_set_new(object, finding_keys[field], pack_field(field, text));
		free(text);
	}
	free(subject);
	return object;
}

static json_t *pack_tag(struct tag tag)
{
	if (!tag.kind)
		return NULL;
	return json_pack("{ssss*}", "kind", tag_name(tag.kind), "subject",
			 *tag.subject ? tag.subject : NULL);
}

/* The tags are a list of their own, with a null for each note that has none. */
static void pack_notes(json_t *object, const struct result *result)
{
	json_t *tags = json_array();
	bool has_tag = false;

	for_each_note(note, result) {
		json_array_append_new(member(object, "notes", json_array), json_string(note->text));
		json_array_append_new(tags, pack_tag(note->tag) ?: json_null());
		has_tag |= note->tag.kind != TAG_NONE;
	}
	if (has_tag)
		json_object_set(object, "note_tags", tags);
	json_decref(tags);
}

static json_t *pack_result(const struct result *result)
{
	json_t *findings = result->nr_findings ? json_array() : NULL, *object;
	char *cause = result->cause ? with_letters(result->cause) : NULL;

	for_each_finding(finding, result)
		json_array_append_new(findings, pack_finding(finding));
	object = allocated(json_pack("{ssssss*ss*so*so*}", "name", result->name, "verdict",
				     verdict_name(result->verdict), "rule", result->says, "cause",
				     cause, "cause_tag", pack_tag(result->tag), "findings",
				     findings));
	free(cause);
	pack_notes(object, result);
	if (result->nr_measurements)
		json_object_set_new(object, "measurements", pack_measurements(result));
	for (enum advice kind = 0; kind < NR_ADVICE; kind++)
		if (result->advice[kind])
			json_object_set_new(object, advice_keys[kind],
					    json_string(result->advice[kind]));
	if (result->reproducer.kind)
		json_object_set_new(object, "reproduce_tag", pack_tag(result->reproducer));
	if (result->steps.count)
		json_object_set_new(object, "steps", pack_strings(&result->steps));
	return object;
}

json_t *pack_results(const struct results *results)
{
	json_t *array = json_array();

	for_each_result(result, results)
		json_array_append_new(array, pack_result(result));
	return array;
}

json_t *pack_totals(const size_t counts[NR_VERDICTS])
{
	json_t *totals = json_object();

	for (enum verdict verdict = VERDICT_PASS; verdict < NR_VERDICTS; verdict++)
		json_object_set_new(totals, verdict_name(verdict), json_integer(counts[verdict]));
	return totals;
}

static const char *key_in_group(const struct fact *fact)
{
	if (strcmp(fact->key, "kernel") == 0)
		return "release";
	return after_prefix(fact->key, "kernel-") ?: fact->key;
}

void pack_facts(json_t *object, const struct facts *facts)
{
	for_each(group, fact_groups, COUNT_OF(fact_groups))
		member(object, *group, json_object);
	for_each_fact(fact, facts)
		json_object_set_new(json_object_get(object, fact_group(fact)), key_in_group(fact),
				    json_string(fact->value));
}
