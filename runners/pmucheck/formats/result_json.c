// SPDX-License-Identifier: GPL-2.0
/* A record as JSON, and back. */
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "formats.h"
#include "json_parts.h"
#include "model/snapshot.h"
#include "results/older.h"

#define FORMAT "pmucheck-result"
#define VERSION 1

static json_t *pack_snapshot(const struct machine *machine)
{
	json_t *lines = json_array();
	char *text = NULL, *rest, *line;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	snapshot_write(&machine->capture, out);
	fclose(out);
	for (rest = allocated(text); *(line = strsep(&rest, "\n"));)
		json_array_append_new(lines, json_string(line));
	free(text);
	return lines;
}

void result_json_write(FILE *out, const struct record *record)
{
	json_t *root = allocated(json_pack("{sssisssI}", "format", FORMAT, "version", VERSION,
					   "verdict", record_verdict(record), "planned",
					   (json_int_t)record->planned));
	size_t counts[NR_VERDICTS] = { 0 };

	for_each_result(result, &record->results)
		counts[result->verdict]++;
	json_object_set_new(root, "totals", pack_totals(counts));
	pack_facts(root, &record->facts);
	json_object_set_new(root, "left_out", pack_strings(&record->left_out));
	json_object_set_new(root, "stale", pack_strings(&record->stale));
	json_object_set_new(root, "results", pack_results(&record->results));
	if (record->machine)
		json_object_set_new(root, "snapshot", pack_snapshot(record->machine));
	json_dumpf(root, out, JSON_INDENT(1) | JSON_ENSURE_ASCII);
	fputc('\n', out);
	json_decref(root);
}

struct reader {
	const char *path, *text;
	const char *near; /* a string at the place being read */
};

/* Jansson keeps no line numbers, so the place is looked up by its text. */
static unsigned int line_near(const struct reader *reader)
{
	char *quoted = xasprintf("\"%s\"", reader->near);
	const char *found = strstr(reader->text, quoted);
	unsigned int line = 1;

	for (const char *at = reader->text; found && at < found; at++)
		line += *at == '\n';
	free(quoted);
	return line;
}

static void require(const struct reader *reader, bool holds, const char *cause)
{
	if (!holds)
		die("%s:%u: %s: %s", reader->path, line_near(reader), reader->near, cause);
}

static const char *text_of(const struct reader *reader, json_t *value)
{
	require(reader, json_is_string(value), "expected only strings here");
	return json_string_value(value);
}

/* An absent list is an empty one. */
static json_t *list_of(const struct reader *reader, json_t *value)
{
	require(reader, !value || json_is_array(value), "expected a list here");
	return value;
}

static void unpack_strings(const struct reader *reader, json_t *array, struct strings *list)
{
	for (size_t i = 0; i < json_array_size(list_of(reader, array)); i++)
		strings_add(list, printable_copy(text_of(reader, json_array_get(array, i))));
}

static json_t *section(struct reader *reader, json_t *root, const char *key)
{
	reader->near = key;
	return json_object_get(root, key);
}

static uint64_t number_of(const struct reader *reader, json_t *value)
{
	double real = json_number_value(value);

	require(reader,
		json_is_number(value) && real >= 0 && real <= 0x1p64 &&
			(real >= 0x1p63 || real == (double)(uint64_t)real),
		"a measurement's value and bounds are whole numbers, from 0 to 2^64");
	if (json_is_integer(value))
		return json_integer_value(value);
	return real < 0x1p64 ? (uint64_t)real : UINT64_MAX;
}

static void unpack_measurements(const struct reader *reader, json_t *all, struct result *result)
{
	require(reader, !all || json_is_object(all), "expected an object of measurements");
	for_each_key(name, all) {
		json_t *one = json_object_get(all, name);
		json_t *least = json_object_get(one, "least"), *most = json_object_get(one, "most");

		require(reader, *name && !name[strspn(name, MEASUREMENT_NAME_BYTES)],
			"a measurement's name has only lower case, digits and hyphens");
		result_measure(result, name, number_of(reader, json_object_get(one, "value")),
			       least ? number_of(reader, least) : 0,
			       most ? number_of(reader, most) : UINT64_MAX);
	}
}

static void unpack_tag(const struct reader *reader, json_t *object, struct tag *tag)
{
	const char *kind, *subject = NULL;
	json_error_t error;

	if (!object || json_is_null(object))
		return;
	require(reader,
		!json_unpack_ex(object, &error, 0, "{sss?s}", "kind", &kind, "subject", &subject),
		error.text);
	tag_set(tag, tag_named(kind), subject);
}

static void unpack_notes(const struct reader *reader, json_t *object, struct result *result)
{
	json_t *notes = list_of(reader, json_object_get(object, "notes"));
	json_t *tags = list_of(reader, json_object_get(object, "note_tags"));

	for (size_t i = 0; i < json_array_size(notes); i++) {
		struct note *note =
			result_note(result, "%s", text_of(reader, json_array_get(notes, i)));

		unpack_tag(reader, json_array_get(tags, i), &note->tag);
	}
}

static void unpack_finding(const struct reader *reader, json_t *object, struct result *result)
{
	struct finding words = { 0 }, *finding;
	json_error_t error;

	require(reader,
		!json_unpack_ex(object, &error, 0, "{ssssss}", "offender", &words.offender,
				"expected", &words.expected, "seen", &words.seen),
		error.text);
	finding = result_add(result, &words);
	for (enum finding_field field = 0; field < NR_FINDING_FIELDS; field++) {
		json_t *value = json_object_get(object, finding_keys[field]);
		char number[24], cause[80];

		snprintf(number, sizeof(number), "%lld", json_integer_value(value));
		snprintf(cause, sizeof(cause), "a finding has a malformed \"%s\"",
			 finding_keys[field]);
		require(reader,
			!value || finding_set(finding, field,
					      json_is_integer(value) ? number :
								       text_of(reader, value)),
			cause);
	}
}

static void unpack_result(struct reader *reader, json_t *object, struct record *record)
{
	const char *name, *verdict, *says = NULL, *cause = NULL;
	json_t *findings = NULL;
	struct result *result;
	json_error_t error;

	reader->near = json_string_value(json_object_get(object, "name")) ?: "results";
	require(reader,
		!json_unpack_ex(object, &error, 0, "{sssss?ss?ss?o}", "name", &name, "verdict",
				&verdict, "rule", &says, "cause", &cause, "findings", &findings),
		error.text);
	require(reader, is_result_name(name), "a result's name is suite.pmu.rule");
	require(reader, !record_find(record, name), "two results have this name");
	require(reader, verdict_named(verdict) != NR_VERDICTS,
		"its verdict is none of pass, fail, warn, skip, known and error");
	result = APPEND(record->results.items, record->results.count);
	*result = result_new(name, verdict_named(verdict), cause);
	result_set_text(&result->says, says);
	unpack_tag(reader, json_object_get(object, "cause_tag"), &result->tag);
	unpack_tag(reader, json_object_get(object, "reproduce_tag"), &result->reproducer);
	unpack_notes(reader, object, result);
	unpack_strings(reader, json_object_get(object, "steps"), &result->steps);
	for (enum advice kind = 0; kind < NR_ADVICE; kind++)
		if (json_object_get(object, advice_keys[kind]))
			result_set_text(
				&result->advice[kind],
				text_of(reader, json_object_get(object, advice_keys[kind])));
	unpack_measurements(reader, json_object_get(object, "measurements"), result);
	for (size_t i = 0; i < json_array_size(list_of(reader, findings)); i++)
		unpack_finding(reader, json_array_get(findings, i), result);
	type_older_result(result);
}

/* A heap string. */
static char *fact_name(const char *group, const char *key)
{
	if (strcmp(group, "kernel") != 0)
		return xstrdup(key);
	return strcmp(key, "release") == 0 ? xstrdup("kernel") : xasprintf("kernel-%s", key);
}

static void unpack_facts(struct reader *reader, json_t *root, const char *group,
			 struct facts *facts)
{
	json_t *object = section(reader, root, group);

	require(reader, json_is_object(object), "this object is missing");
	for_each_key(key, object) {
		char *name = fact_name(group, key);

		facts_add(facts, name, text_of(reader, json_object_get(object, key)));
		free(name);
	}
}

static void unpack_snapshot(struct reader *reader, json_t *root, struct record *record)
{
	json_t *lines = list_of(reader, section(reader, root, "snapshot"));
	char *text = NULL;
	size_t size;
	FILE *out;

	if (!lines)
		return;
	require(reader, json_array_size(lines), "it is empty");
	out = allocated(open_memstream(&text, &size));
	/* Each line keeps the number that we wrote it at, for the snapshot parser's messages. */
	for (unsigned int line = line_near(reader); line; line--)
		fputc('\n', out);
	for (size_t i = 0; i < json_array_size(lines); i++)
		fprintf(out, "%s\n", text_of(reader, json_array_get(lines, i)));
	fclose(out);
	record_take_snapshot(record, allocated(text));
}

static void unpack(struct reader *reader, json_t *root, struct record *record)
{
	json_t *value = section(reader, root, "format");

	require(reader, strcmp(json_string_value(value) ?: "", "pmucheck-fleet") != 0,
		"this is a fleet's report; give each board's own result");
	require(reader, strcmp(json_string_value(value) ?: "", FORMAT) == 0,
		"expected \"" FORMAT "\", as `pmucheck run --json` writes");
	value = section(reader, root, "version");
	require(reader, json_is_integer(value), "expected a whole number");
	if (json_integer_value(value) != VERSION)
		die("%s:%u: result version %lld; this pmucheck reads version %d", reader->path,
		    line_near(reader), json_integer_value(value), VERSION);
	for_each(group, fact_groups, COUNT_OF(fact_groups))
		unpack_facts(reader, root, *group, &record->facts);
	unpack_strings(reader, section(reader, root, "left_out"), &record->left_out);
	unpack_strings(reader, section(reader, root, "stale"), &record->stale);
	value = section(reader, root, "results");
	require(reader, json_is_array(value), "this list is missing");
	for (size_t i = 0; i < json_array_size(value); i++)
		unpack_result(reader, json_array_get(value, i), record);
	value = section(reader, root, "planned");
	require(reader, json_is_integer(value) && json_integer_value(value) >= 0,
		"expected a whole number");
	record->planned = json_integer_value(value);
	record_expect_plan(record, record->results.count, "file");
	unpack_snapshot(reader, root, record);
}

void result_json_parse(struct record *record, struct textfile *file)
{
	char *text = NULL, *line;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));
	json_error_t error;
	json_t *root;

	while ((line = textfile_next(file)))
		fprintf(out, "%s%s", file->line_number > 1 ? "\n" : "", line);
	fclose(out);
	root = json_loads(allocated(text), JSON_REJECT_DUPLICATES, &error);
	if (!root)
		die("%s:%d: not valid JSON: %s", file->path, error.line, error.text);
	unpack(&(struct reader){ file->path, text, "" }, root, record);
	json_decref(root);
	free(text);
}
