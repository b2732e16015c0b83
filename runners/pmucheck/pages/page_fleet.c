// SPDX-License-Identifier: GPL-2.0
/* The page for a fleet: a matrix of boards and rules, with the trouble at the top left. */
#include <stdlib.h>

#include "page.h"

/* This keeps the page small when every board fails in the same way. */
#define BOARDS_PER_RULE 8

static const enum verdict tones[NR_STANDINGS] = {
	[BOARD_FAILED] = VERDICT_FAIL,	    [BOARD_LACKS_PMUS] = VERDICT_ERROR,
	[BOARD_LACKS_CPUS] = VERDICT_ERROR, [BOARD_READS_OTHERWISE] = VERDICT_ERROR,
	[BOARD_PARTIAL] = VERDICT_WARN,	    [BOARD_UNCHECKED] = VERDICT_SKIP,
	[BOARD_PASSED] = VERDICT_PASS,
};

static const char *tone_of(const struct board *board)
{
	return verdict_name(tones[board->standing]);
}

static void put_head(FILE *out, const struct fleet *fleet)
{
	static const char *const words[NR_STANDINGS] = { "Failed",	    "CPUs missing",
							 "PMUs missing",    "Readings differ",
							 "Nothing checked", "Partly checked",
							 "Passed" };
	enum standing worst = fleet->boards->standing;
	char *subject = xasprintf("%zu of %zu boards", fleet->standings[worst], fleet->nr_boards);
	struct share shares[NR_STANDINGS];

	for (enum standing standing = 0; standing < NR_STANDINGS; standing++)
		shares[standing] = (struct share){ standing_name(standing), tones[standing],
						   fleet->standings[standing] };
	page_begin(out, words[worst], tones[worst], subject);
	page_totals(out, shares, NR_STANDINGS);
	free(subject);
}

static const char *never_ran(const struct board *board)
{
	for_each_result(problem, &board->problems)
		if (problem->tag.kind == TAG_NEVER_RAN)
			return problem->cause;
	return NULL;
}

/* NULL if the board did check something. */
static const char *why_unchecked(const struct board *board)
{
	if (never_ran(board))
		return never_ran(board);
	return board->has_checked ? NULL : board->verdict;
}

static void put_odd_boards(FILE *out, const struct fleet *fleet)
{
	bool any = false;

	for_each_board(board, fleet) {
		if (!board->remarks.count && !why_unchecked(board))
			continue;
		if (!any)
			fputs("<h2>Boards that stand out</h2>\n<table class=\"findings rules "
			      "odd\"><tr><th>Board<th>Why\n",
			      out);
		markup(out,
		       "<tr class=\"%s\"><td><span class=\"tag\">%s</span> <a "
		       "href=\"#board%zu\">%s</a><td>%s",
		       tone_of(board), standing_name(board->standing),
		       (size_t)(board - fleet->boards), board->name, why_unchecked(board) ?: "");
		for_each(remark, board->remarks.items, board->remarks.count)
			markup(out, "<p>%s</p>", *remark);
		fputc('\n', out);
		any = true;
	}
	fputs(any ? "</table>\n" : "", out);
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
			if ((verdicts_of(board, column) & FAILING) && listed++ < BOARDS_PER_RULE)
				markup(out, " <a href=\"#board%zu\">%s</a>",
				       (size_t)(board - fleet->boards), board->name);
		fputs(listed > BOARDS_PER_RULE ? " &hellip;\n" : "\n", out);
	}
	fputs("</table>\n", out);
}

static bool is_quiet(const struct column *column)
{
	return column->verdicts == BIT(VERDICT_PASS) || column->verdicts == BIT(VERDICT_SKIP);
}

/* Rules that only pass, or only skip, are hidden at first, unless there is nothing else. */
static const char *column_class(const struct column *column, bool hides_quiet)
{
	return hides_quiet && is_quiet(column) ? " quiet" : "";
}

static void put_row(FILE *out, const struct fleet *fleet, const struct board *board,
		    bool hides_quiet)
{
	markup(out,
	       "<tr class=\"%s\"><th><a href=\"#board%zu\">%s</a><td class=\"dim\"><span "
	       "class=\"tag\">%s</span>%s<td class=\"dim\">%s<td class=\"dim\">%s<td "
	       "class=\"dim\">%.10s"
	       "<td class=\"dim\">%zu of %zu",
	       tone_of(board), (size_t)(board - fleet->boards), board->name,
	       never_ran(board) ? "never ran" : standing_name(board->standing),
	       board->is_partial && board->standing != BOARD_PARTIAL ? " partial" : "",
	       facts_get(&board->facts, "kernel") ?: "", facts_get(&board->facts, "firmware") ?: "",
	       facts_get(&board->facts, "started") ?: "", board->counts[VERDICT_SKIP],
	       board->planned);
	for_each_column(column, fleet) {
		unsigned int verdicts = verdicts_of(board, column);

		/* The class is our own text, and a fleet has very many cells. */
		fprintf(out, "<td class=\"%s%s\">",
			verdicts ? verdict_name(worst_of(verdicts)) : "none",
			column_class(column, hides_quiet));
	}
	fputs("<td class=\"dim\">\n", out);
}

static void put_matrix(FILE *out, const struct fleet *fleet)
{
	bool hides_quiet = false;

	for_each_column(column, fleet)
		hides_quiet |= !is_quiet(column);
	fputs("<h2>Boards and rules</h2>\n<p class=\"key\">", out);
	for_each(verdict, by_severity, NR_VERDICTS)
		markup(out, "<i class=\"%s\"></i> %s ", verdict_name(*verdict),
		       verdict_name(*verdict));
	fputs("<span class=\"dim\">A cell is the worst of a board's PMUs, and is empty if the rule "
	      "gave no result.</span></p>\n"
	      "<input type=\"checkbox\" id=\"all-rules\"><label for=\"all-rules\">Show rules that "
	      "only pass, or only skip</label>\n"
	      "<input type=\"checkbox\" id=\"bad-boards\"><label for=\"bad-boards\">Hide boards "
	      "that pass</label>\n"
	      "<div class=\"matrix\"><table>\n<thead><tr><th>Board<th>Verdict<th>Kernel"
	      "<th>Firmware<th>Date<th>Skipped",
	      out);
	for_each_column(column, fleet)
		markup(out, "<th class=\"rule%s\"><span>%s</span>",
		       column_class(column, hides_quiet), column->rule);
	fputs("<th>\n<tbody>\n", out);
	for_each_board(board, fleet)
		put_row(out, fleet, board, hides_quiet);
	fputs("</table></div>\n", out);
}

static void put_board(FILE *out, const struct board *board, size_t number)
{
	const size_t *counts = board->counts;
	size_t failures = counts[VERDICT_FAIL] + counts[VERDICT_ERROR];
	size_t problems = failures + counts[VERDICT_KNOWN] + counts[VERDICT_WARN];

	/* A link to something inside a closed <details> opens it. */
	markup(out,
	       "<details class=\"%s\"><summary><span class=\"tag\">%s</span> <b>%s</b> <span "
	       "class=\"dim\">%s &middot; %zu of %zu results failed%s</span></summary>\n<div "
	       "id=\"board%zu\">\n",
	       tone_of(board), standing_name(board->standing), board->name,
	       facts_get(&board->facts, "cpu") ?: "unknown CPU", failures,
	       problems + counts[VERDICT_SKIP] + counts[VERDICT_PASS],
	       facts_get(&board->facts, NO_CORE_PMU_FACT) ? "; no core PMU" : "", number);
	markup(out, "<p>%s</p>\n", board->verdict);
	if (!never_ran(board))
		page_provenance(out, &board->facts);
	for_each_result(result, &board->problems)
		page_result(out, result);
	if (problems > board->problems.count)
		markup(out, "<p>The board's own report has %zu more.</p>\n",
		       problems - board->problems.count);
	for_each(skips, board->skips.items, board->skips.count)
		markup(out, "<p class=\"dim\">%s</p>\n", *skips);
	fputs("</div></details>\n", out);
}

void fleet_page_write(FILE *out, const struct fleet *fleet)
{
	put_head(out, fleet);
	put_odd_boards(out, fleet);
	put_failing_rules(out, fleet);
	put_matrix(out, fleet);
	fputs("<h2>Each board</h2>\n", out);
	for_each_board(board, fleet)
		put_board(out, board, board - fleet->boards);
	page_end(out);
}
