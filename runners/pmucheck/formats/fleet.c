// SPDX-License-Identifier: GPL-2.0
#include "fleet.h"

#include <stdlib.h>
#include <string.h>

#include "outline.h"
#include "readings.h"

/* These keep a report small when every board fails in the same way. */
#define FINDINGS_PER_RESULT 3
#define RESULTS_PER_BOARD 20
#define CAUSES_PER_BOARD 20

const enum verdict by_severity[NR_VERDICTS] = { VERDICT_ERROR, VERDICT_FAIL, VERDICT_KNOWN,
						VERDICT_WARN,  VERDICT_SKIP, VERDICT_PASS };

const char *standing_name(enum standing standing)
{
	static const char *const names[NR_STANDINGS] = {
		"fail",	   "lacks CPUs", "lacks PMUs", "reads otherwise", "nothing checked",
		"partial", "pass"
	};

	return names[standing];
}

static size_t severity(unsigned int verdicts)
{
	size_t rank = 0;

	while (rank + 1 < NR_VERDICTS && !(verdicts & BIT(by_severity[rank])))
		rank++;
	return rank;
}

enum verdict worst_of(unsigned int verdicts)
{
	return by_severity[severity(verdicts)];
}

unsigned int verdicts_of(const struct board *board, const struct column *column)
{
	return column->place < board->nr_verdicts ? board->verdicts[column->place] : 0;
}

/* A copy of @text that lives as long as @table. */
static const char *key_in(json_t *table, const char *text)
{
	member(table, text, json_true);
	return json_object_iter_key(json_object_iter_at(table, text));
}

static struct column *column_for(struct fleet *fleet, const struct result *result)
{
	char *rule = rule_of(result);
	size_t place;

	if (!json_object_get(fleet->places, rule)) {
		struct column added = { .place = fleet->nr_columns };

		json_object_set_new(fleet->places, rule, json_integer(added.place));
		added.rule = key_in(fleet->places, rule);
		*APPEND(fleet->columns, fleet->nr_columns) = added;
	}
	place = json_integer_value(json_object_get(fleet->places, rule));
	free(rule);
	return &fleet->columns[place];
}

static void count_result(struct fleet *fleet, struct board *board, const struct result *result)
{
	struct column *column = column_for(fleet, result);

	while (board->nr_verdicts <= column->place)
		(void)APPEND(board->verdicts, board->nr_verdicts);
	column->verdicts |= BIT(result->verdict);
	if (!column->says)
		result_set_text(&column->says, result->says);
	column->failing += is_failure(result->verdict) && !(verdicts_of(board, column) & FAILING);
	board->verdicts[column->place] |= BIT(result->verdict);
	board->counts[result->verdict]++;
}

static void keep_problem(struct board *board, const struct result *result)
{
	struct result part = *result, *kept = APPEND(board->problems.items, board->problems.count);

	part.nr_measurements = part.steps.count = 0;
	if (part.nr_findings > FINDINGS_PER_RESULT)
		part.nr_findings = FINDINGS_PER_RESULT;
	*kept = result_copy(&part);
	if (part.nr_findings < result->nr_findings)
		result_note(kept, "the board's own report has %zu more offenders",
			    result->nr_findings - part.nr_findings);
}

static void keep_pmus(struct fleet *fleet, struct board *board, struct record *record)
{
	json_t *labels = record_pmus(record, record->machine);

	for_each_key(label, labels)
		*APPEND(board->pmus, board->nr_pmus) = key_in(fleet->texts, label);
	json_decref(labels);
	board->shows_all_pmus = record->machine ?
					!record->machine->whole.is_partial :
					!board->is_partial && !record_find(record, COMPLETE_RESULT);
}

static void keep_readings(struct fleet *fleet, struct board *board, const struct pmu *pmu)
{
	json_t *readings = readings_of(pmu);

	for_each_key(path, readings) {
		const char *text = json_string_value(json_object_get(readings, path));
		char *event = xasprintf("%s/%s", pmu->label, path);

		if (after_prefix(path, "events/"))
			*APPEND(board->readings, board->nr_readings) =
				(struct reading){ key_in(fleet->texts, event),
						  key_in(fleet->texts, text) };
		free(event);
	}
	json_decref(readings);
}

void fleet_add(struct fleet *fleet, struct record *record)
{
	struct board *board = APPEND(fleet->boards, fleet->nr_boards);
	json_t *causes = skips_by_cause(&record->results);
	int code = results_exit_code(&record->results);

	fleet->places = fleet->places ?: allocated(json_object());
	fleet->texts = fleet->texts ?: allocated(json_object());
	board->path = record->path;
	board->planned = record->planned;
	board->is_partial = record_is_partial(record);
	board->has_checked = has_checked(record);
	board->verdict = results_verdict_text(&record->results);
	board->standing = code == EXIT_FAILED ? BOARD_FAILED :
			  code == EXIT_PASSED ? BOARD_PASSED :
						BOARD_UNCHECKED;
	for_each_fact(fact, &record->facts)
		facts_add(&board->facts, fact->key, fact->value);
	for_each_result(result, &record->results)
		count_result(fleet, board, result);
	for (const enum verdict *verdict = by_severity; *verdict != VERDICT_SKIP; verdict++)
		for_each_result(result, &record->results)
			if (result->verdict == *verdict &&
			    board->problems.count < RESULTS_PER_BOARD)
				keep_problem(board, result);
	for_each_key(cause, causes)
		if (board->skips.count < CAUSES_PER_BOARD)
			strings_add(&board->skips,
				    xasprintf("%zu skipped: %s",
					      json_array_size(json_object_get(causes, cause)),
					      cause));
	json_decref(causes);
	keep_pmus(fleet, board, record);
	if (record->machine)
		for_each_pmu(pmu, record->machine)
			keep_readings(fleet, board, pmu);
}

static char *stem_of(const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	const char *dot = strrchr(name, '.');

	return allocated(strndup(name, dot && dot > name ? (size_t)(dot - name) : strlen(name)));
}

/* Its file's name without the extension, or the whole path if another has that name too. */
static void name_boards(struct fleet *fleet)
{
	json_t *uses = allocated(json_object());

	for_each_board(board, fleet) {
		board->name = stem_of(board->path);
		json_array_append_new(member(uses, board->name, json_array), json_true());
	}
	for_each_board(board, fleet)
		result_set_text(&board->name,
				json_array_size(json_object_get(uses, board->name)) > 1 ?
					board->path :
					board->name);
	json_decref(uses);
}

static int worst_board_first(const void *left, const void *right)
{
	const struct board *a = left, *b = right;

	return (int)a->standing - (int)b->standing ?: strverscmp(a->name, b->name);
}

static int worst_column_first(const void *left, const void *right)
{
	const struct column *a = left, *b = right;

	if (a->failing != b->failing)
		return (int)b->failing - (int)a->failing;
	if (severity(a->verdicts) != severity(b->verdicts))
		return (int)severity(a->verdicts) - (int)severity(b->verdicts);
	return (int)a->place - (int)b->place;
}

bool is_unlike_siblings(const struct board *board)
{
	return board->lacks_cpus || board->missing_pmus.count || board->reads_otherwise;
}

int fleet_exit_code(const struct fleet *fleet)
{
	enum standing worst = fleet->boards->standing;

	if (worst == BOARD_UNCHECKED)
		return EXIT_NOTHING_CHECKED;
	return worst < BOARD_UNCHECKED ? EXIT_FAILED : EXIT_PASSED;
}

static enum standing how_it_differs(const struct board *board)
{
	if (board->lacks_cpus)
		return BOARD_LACKS_CPUS;
	return board->missing_pmus.count ? BOARD_LACKS_PMUS : BOARD_READS_OTHERWISE;
}

void fleet_finish(struct fleet *fleet)
{
	name_boards(fleet);
	for_each_board(board, fleet) {
		if (board->standing != BOARD_FAILED && is_unlike_siblings(board))
			board->standing = how_it_differs(board);
		if (board->is_partial && board->standing == BOARD_PASSED)
			board->standing = BOARD_PARTIAL;
		fleet->standings[board->standing]++;
	}
	qsort(fleet->boards, fleet->nr_boards, sizeof(*fleet->boards), worst_board_first);
	if (fleet->columns)
		qsort(fleet->columns, fleet->nr_columns, sizeof(*fleet->columns),
		      worst_column_first);
}
