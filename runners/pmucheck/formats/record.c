// SPDX-License-Identifier: GPL-2.0
#include "record.h"

#include <stdlib.h>
#include <string.h>

#include "drivers/index.h"
#include "model/snapshot.h"

void record_take_snapshot(struct record *record, char *text)
{
	struct textfile file = {
		.path = record->path, .data = text, .next = text, .size = strlen(text)
	};

	record->machine = allocated(calloc(1, sizeof(*record->machine)));
	snapshot_parse(&record->machine->capture, &file);
	machine_build(record->machine, false, look_up_driver);
}

void record_add_loss(struct record *record, struct tag cause)
{
	struct result *loss;

	if (record_find(record, COMPLETE_RESULT))
		return;
	loss = APPEND(record->results.items, record->results.count);
	*loss = result_new(COMPLETE_RESULT, VERDICT_ERROR, NULL);
	result_set_cause(loss, cause);
}

void record_expect_plan(struct record *record, size_t arrived, const char *holder)
{
	char *cause = xasprintf("the %s has only %zu of the %zu planned results", holder, arrived,
				record->planned);

	if (arrived < record->planned)
		record_add_loss(record, (struct tag){ .detail = cause });
	free(cause);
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

json_t *record_pmus(const struct record *record, bool by_machine)
{
	json_t *labels = allocated(json_object());

	if (by_machine) {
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

const char *why_no_machine(const struct record *record)
{
	return record->had_snapshot ? "its snapshot is damaged" :
				      "it has no snapshot (--embed-snapshot)";
}

bool record_is_partial(const struct record *record)
{
	const char *command = facts_get(&record->facts, "command") ?: "";

	/* Older results have only the command to show it. */
	return facts_get(&record->facts, FILTER_FACT) || facts_get(&record->facts, "after") ||
	       strstr(command, " --only") || strstr(command, " --skip");
}

bool is_about_log(const struct result *result)
{
	return after_prefix(result->name, "run.");
}

bool has_checked(const struct record *record)
{
	return !record->results.denial &&
	       results_exit_code(&record->results) != EXIT_NOTHING_CHECKED;
}

const char *record_verdict(const struct record *record)
{
	int code = results_exit_code(&record->results);

	return code == EXIT_PASSED ? "pass" : code == EXIT_FAILED ? "fail" : "nothing checked";
}
