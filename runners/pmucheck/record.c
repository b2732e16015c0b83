// SPDX-License-Identifier: GPL-2.0
#include "record.h"

#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "snapshot.h"

#define MAX_NAME_BYTES 255

/* Boot noise may start with a brace too, but hardly with a brace and a quote. */
static bool is_json(const char *text)
{
	static const char padding[] = " \t\r\n>|\xef\xbb\xbf\xc2\xa0\xff\xfe";

	text += strspn(text, padding);
	return *text == '{' && text[1 + strspn(text + 1, padding)] == '"';
}

void record_parse(struct record *record, struct textfile *file)
{
	*record = (struct record){ .path = file->path };
	if (!file->size)
		die("%s:1: the file is empty", file->path);
	(is_json(file->data) ? result_json_parse : log_parse)(record, file);
}

void record_read(struct record *record, const char *path)
{
	struct textfile file;

	textfile_load_console(&file, path);
	record_parse(record, &file);
	free(file.data);
}

void record_take_snapshot(struct record *record, char *text)
{
	struct textfile file = {
		.path = record->path, .data = text, .next = text, .size = strlen(text)
	};

	record->machine = allocated(calloc(1, sizeof(*record->machine)));
	snapshot_parse(&record->machine->capture, &file);
	machine_build(record->machine, false);
}

void record_free(struct record *record)
{
	if (record->machine)
		machine_free(record->machine);
	free(record->machine);
	facts_free(&record->facts);
	strings_free(&record->left_out);
	strings_free(&record->stale);
	results_free(&record->results);
	json_decref(record->index);
	*record = (struct record){ 0 };
}

const struct result *record_find(struct record *record, const char *name)
{
	json_t *place;

	if (!record->index)
		record->index = allocated(json_object());
	/* Names are unique, so the index's size tells which results are new to it. */
	for (size_t i = json_object_size(record->index); i < record->results.count; i++)
		json_object_set_new(record->index, record->results.items[i].name, json_integer(i));
	place = json_object_get(record->index, name);
	return place ? &record->results.items[json_integer_value(place)] : NULL;
}

json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new_nocheck(object, key, make());
	return allocated(json_object_get(object, key));
}

json_t *record_pmus(const struct record *record)
{
	json_t *labels = allocated(json_object());

	if (record->machine) {
		for_each_pmu(pmu, record->machine)
			member(labels, pmu->label, json_true);
		return labels;
	}
	for_each_result(result, &record->results)
		if (!after_prefix(result->name, "profile."))
			member(labels, name_part(result->name, NAME_PMU), json_true);
	json_object_del(labels, "system");
	return labels;
}

const char *record_verdict(const struct record *record)
{
	int code = results_exit_code(&record->results);

	return code == EXIT_PASSED ? "pass" : code == EXIT_FAILED ? "fail" : "nothing checked";
}

const char *fact_group(const struct fact *fact)
{
	static const char *const of_run[] = { "pmucheck-version", "command", "started",
					      "source",		  "resumed", "after" };

	for_each(key, of_run, COUNT_OF(of_run))
		if (strcmp(fact->key, *key) == 0)
			return "run";
	return after_prefix(fact->key, "kernel") ? "kernel" : "machine";
}

const char *differing_fact(const struct facts *a, const struct facts *b)
{
	static const char *const keys[] = { "kernel", "kernel-build", "arch", "cpu", "board" };

	for_each(key, keys, COUNT_OF(keys))
		if (strcmp(facts_get(a, *key) ?: "", facts_get(b, *key) ?: "") != 0)
			return *key;
	return NULL;
}

bool is_result_name(const char *name)
{
	const char *first = strchr(name, '.'), *last = strrchr(name, '.');
	size_t length = strspn(name, RESULT_NAME_BYTES);

	return !name[length] && length <= MAX_NAME_BYTES && first && first > name &&
	       strchr(first + 1, '.') == last && last > first + 1 && last[1];
}

const char *name_part(const char *name, enum name_part part)
{
	static char parts[NAME_RULE + 1][MAX_NAME_BYTES + 1];

	for (enum name_part before = NAME_SUITE; before < part && strchr(name, '.'); before++)
		name = strchr(name, '.') + 1;
	snprintf(parts[part], sizeof(parts[part]), "%.*s", (int)strcspn(name, "."), name);
	return parts[part];
}

const struct pmu *find_pmu_labelled(const struct machine *machine, const char *label)
{
	for_each_pmu(pmu, machine)
		if (strcmp(pmu->label, label) == 0)
			return pmu;
	return NULL;
}
