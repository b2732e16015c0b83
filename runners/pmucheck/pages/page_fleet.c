// SPDX-License-Identifier: GPL-2.0
/* The page for a fleet: a matrix of boards and rules, with the trouble at the top left. */
#include <stdlib.h>
#include <string.h>

#include "page.h"

/* These keep the page small when every board fails in the same way. */
#define FINDINGS_PER_RESULT 3
#define RESULTS_PER_BOARD 20
#define BOARDS_PER_RULE 8

struct board {
	const struct record *record;
	char *name;
	size_t failures;
	json_t *rules; /* "suite.rule": a bit for each verdict that its PMUs got */
};

struct column {
	const char *rule, *says;
	size_t place, failing;
	unsigned int verdicts;
};

struct fleet {
	struct board *boards;
	struct column *columns;
	size_t nr_boards, nr_columns;
	json_t *places; /* "suite.rule": its column, before they are sorted */
};

#define BIT(verdict) (1U << (verdict))
#define FAILING (BIT(VERDICT_FAIL) | BIT(VERDICT_ERROR))
#define for_each_board(board, fleet) for_each(board, (fleet)->boards, (fleet)->nr_boards)
#define for_each_column(column, fleet) for_each(column, (fleet)->columns, (fleet)->nr_columns)

static size_t severity(unsigned int verdicts)
{
	size_t rank = 0;

	while (rank + 1 < NR_VERDICTS && !(verdicts & BIT(by_severity[rank])))
		rank++;
	return rank;
}

static unsigned int verdicts_of(const struct board *board, const char *rule)
{
	return json_integer_value(json_object_get(board->rules, rule));
}

/* Its file's name without the extension, or the whole path if another has that name too. */
static char *board_name(const struct record *record, const struct record *records, size_t count)
{
	const char *name = basename(record->path), *dot = strrchr(name, '.');

	for_each(other, records, count)
		if (other != record && strcmp(basename(other->path), name) == 0)
			return xstrdup(record->path);
	return allocated(strndup(name, dot && dot > name ? (size_t)(dot - name) : strlen(name)));
}

static void add_result(struct fleet *fleet, struct board *board, const struct result *result)
{
	char *rule = xasprintf("%s.%s", name_part(result->name, NAME_SUITE),
			       name_part(result->name, NAME_RULE));
	unsigned int before = verdicts_of(board, rule);
	struct column *column;

	if (!fleet->columns || !json_object_get(fleet->places, rule)) {
		json_object_set_new(fleet->places, rule, json_integer(fleet->nr_columns));
		column = APPEND(fleet->columns, fleet->nr_columns);
		column->rule = json_object_iter_key(json_object_iter_at(fleet->places, rule));
		column->place = fleet->nr_columns;
	}
	column = &fleet->columns[json_integer_value(json_object_get(fleet->places, rule))];
	column->verdicts |= BIT(result->verdict);
	column->says = column->says ?: result->says;
	column->failing += is_failure(result->verdict) && !(before & FAILING);
	board->failures += is_failure(result->verdict);
	json_object_set_new(board->rules, rule, json_integer(before | BIT(result->verdict)));
	free(rule);
}

static int worst_board_first(const void *left, const void *right)
{
	const struct board *a = left, *b = right;

	return (int)severity(BIT(page_tone(a->record))) - (int)severity(BIT(page_tone(b->record))) ?:
		       strverscmp(a->name, b->name);
}

static int worst_column_first(const void *left, const void *right)
{
	const struct column *a = left, *b = right;

	return (int)b->failing - (int)a->failing			       ?:
		       (int)severity(a->verdicts) - (int)severity(b->verdicts) ?:
		       (int)a->place - (int)b->place;
}

static void put_head(FILE *out, const struct fleet *fleet)
{
	size_t counts[NR_VERDICTS] = { 0 };
	enum verdict tone = page_tone(fleet->boards->record);
	char *subject;

	for_each_board(board, fleet)
		counts[page_tone(board->record)]++;
	subject = xasprintf("%zu of %zu boards", counts[tone], fleet->nr_boards);
	page_begin(out,
		   tone == VERDICT_FAIL ? "Failed" :
		   tone == VERDICT_PASS ? "Passed" :
					  "Nothing checked",
		   tone, subject);
	page_totals(out, counts);
	free(subject);
}

static void put_failing_rules(FILE *out, const struct fleet *fleet)
{
	if (!fleet->nr_columns || !fleet->columns->failing)
		return;
	fputs("<h2>Failures</h2>\n<table class=\"findings rules\"><tr><th>Rule<th>Boards\n", out);
	for_each_column(column, fleet) {
		size_t listed = 0;

		if (!column->failing)
			break;
		markup(out,
		       "<tr><td><code>%s</code><p class=\"dim\">%s</p><td class=\"fail\"><span "
		       "class=\"tag\">%zu</span>",
		       column->rule, column->says ?: "", column->failing);
		for_each_board(board, fleet)
			if ((verdicts_of(board, column->rule) & FAILING) &&
			    listed++ < BOARDS_PER_RULE)
				markup(out, " <a href=\"#board%zu\">%s</a>",
				       (size_t)(board - fleet->boards), board->name);
		fputs(listed > BOARDS_PER_RULE ? " &hellip;\n" : "\n", out);
	}
	fputs("</table>\n", out);
}

/* Rules that pass wherever they apply are hidden at first, unless there is nothing else. */
static const char *column_class(const struct fleet *fleet, const struct column *column)
{
	return column->verdicts == BIT(VERDICT_PASS) &&
			       fleet->columns->verdicts != BIT(VERDICT_PASS) ?
		       " quiet" :
		       "";
}

static void put_row(FILE *out, const struct fleet *fleet, const struct board *board)
{
	markup(out, "<tr class=\"%s\"><th><a href=\"#board%zu\">%s</a><td class=\"dim\">%s",
	       verdict_name(page_tone(board->record)), (size_t)(board - fleet->boards), board->name,
	       facts_get(&board->record->facts, "kernel") ?: "");
	for_each_column(column, fleet) {
		unsigned int verdicts = verdicts_of(board, column->rule);

		markup(out, "<td class=\"%s%s\">",
		       verdicts ? verdict_name(by_severity[severity(verdicts)]) : "none",
		       column_class(fleet, column));
	}
	fputs("<td class=\"dim\">\n", out);
}

static void put_matrix(FILE *out, const struct fleet *fleet)
{
	fputs("<h2>Boards and rules</h2>\n<p class=\"key\">", out);
	for_each(verdict, by_severity, NR_VERDICTS)
		markup(out, "<i class=\"%s\"></i> %s ", verdict_name(*verdict),
		       verdict_name(*verdict));
	fputs("<span class=\"dim\">A cell is the worst of a board's PMUs, and is empty if the rule "
	      "gave no result.</span></p>\n"
	      "<input type=\"checkbox\" id=\"all-rules\"><label for=\"all-rules\">Show rules that "
	      "only pass</label>\n"
	      "<input type=\"checkbox\" id=\"bad-boards\"><label for=\"bad-boards\">Hide boards "
	      "that pass</label>\n"
	      "<div class=\"matrix\"><table>\n<thead><tr><th>Board<th>Kernel",
	      out);
	for_each_column(column, fleet)
		markup(out, "<th class=\"rule%s\"><span>%s</span>", column_class(fleet, column),
		       column->rule);
	fputs("<th>\n<tbody>\n", out);
	for_each_board(board, fleet)
		put_row(out, fleet, board);
	fputs("</table></div>\n", out);
}

static void put_board(FILE *out, const struct board *board, size_t number)
{
	const struct record *record = board->record;
	size_t problems = 0;

	/* A link to something inside a closed <details> opens it. */
	markup(out,
	       "<details class=\"%s\"><summary><span class=\"tag\">%s</span> <b>%s</b> <span "
	       "class=\"dim\">%s &middot; %zu of %zu results failed%s</span></summary>\n<div "
	       "id=\"board%zu\">\n",
	       verdict_name(page_tone(record)), record_verdict(record), board->name,
	       facts_get(&record->facts, "cpu") ?: "unknown CPU", board->failures,
	       record->results.count,
	       facts_get(&record->facts, NO_CORE_PMU_FACT) ? "; no core PMU" : "", number);
	for (const enum verdict *verdict = by_severity; *verdict != VERDICT_SKIP; verdict++)
		for_each_result(result, &record->results)
			if (result->verdict == *verdict && problems++ < RESULTS_PER_BOARD)
				page_result(out, result, FINDINGS_PER_RESULT);
	if (problems > RESULTS_PER_BOARD)
		markup(out, "<p>The board's own report has %zu more.</p>\n",
		       problems - RESULTS_PER_BOARD);
	page_unchecked(out, record, false);
	fputs("</div></details>\n", out);
}

void fleet_page_write(FILE *out, const struct record *records, size_t count)
{
	struct fleet fleet = { .boards = allocated(calloc(count, sizeof(*fleet.boards))),
			       .nr_boards = count,
			       .places = allocated(json_object()) };

	for_each_board(board, &fleet) {
		board->record = &records[board - fleet.boards];
		board->name = board_name(board->record, records, count);
		board->rules = allocated(json_object());
		for_each_result(result, &board->record->results)
			add_result(&fleet, board, result);
	}
	qsort(fleet.boards, count, sizeof(*fleet.boards), worst_board_first);
	if (fleet.columns)
		qsort(fleet.columns, fleet.nr_columns, sizeof(*fleet.columns), worst_column_first);
	put_head(out, &fleet);
	put_failing_rules(out, &fleet);
	put_matrix(out, &fleet);
	fputs("<h2>Each board</h2>\n", out);
	for_each_board(board, &fleet) {
		put_board(out, board, board - fleet.boards);
		json_decref(board->rules);
		free(board->name);
	}
	page_end(out);
	json_decref(fleet.places);
	free(fleet.boards);
	free(fleet.columns);
}
