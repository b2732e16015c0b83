// SPDX-License-Identifier: GPL-2.0
/* A record or a fleet as JUnit XML, in the strict form of Ant's report. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "formats.h"
#include "markup.h"
#include "outline.h"

#define HEAD "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"

static void put_details(FILE *out, const struct result *result)
{
	for_each_finding(finding, result) {
		char *data = finding_data(finding);

		markup(out, "offender: %s\nexpected: %s\nseen: %s\ndata: %s\n", finding->offender,
		       finding->expected, finding->seen, data);
		free(data);
	}
	for_each_note(note, result)
		markup(out, "note: %s\n", note->text);
	for (enum advice kind = 0; kind < NR_ADVICE; kind++)
		if (result->advice[kind])
			markup(out, "%s: %s\n", advice_keys[kind], result->advice[kind]);
}

static void put_number(FILE *out, const struct result *result, const char *name, const char *suffix,
		       uint64_t number)
{
	markup(out, "   <property name=\"%s.%s%s\" value=\"%" PRIu64 "\"/>\n", result->name, name,
	       suffix, number);
}

/* The schema has properties only for a whole suite. */
static void put_measurements(FILE *out, const struct result *result)
{
	for_each_measurement(measured, result) {
		put_number(out, result, measured->name, "", measured->value);
		if (measured->least)
			put_number(out, result, measured->name, ".least", measured->least);
		if (measured->most != UINT64_MAX)
			put_number(out, result, measured->name, ".most", measured->most);
	}
}

/* In a fleet, the class is the @board. */
static void put_case(FILE *out, const struct result *result, const char *board)
{
	const char *message = result->cause ?: result->says ?: "";

	markup(out, "  <testcase classname=\"%s%s%s\" name=\"%s\" time=\"0\">",
	       board ?: name_part(result->name, NAME_SUITE), board ? "" : ".",
	       board ? "" : name_part(result->name, NAME_PMU), result->name);
	if (is_failure(result->verdict)) {
		const char *tag = result->verdict == VERDICT_FAIL ? "failure" : "error";

		markup(out, "<%s type=\"%s\" message=\"%s\">", tag, verdict_name(result->verdict),
		       message);
		put_details(out, result);
		markup(out, "</%s>", tag);
	} else if (result->verdict == VERDICT_SKIP || result->verdict == VERDICT_KNOWN) {
		markup(out, "<skipped message=\"%s%s\"/>",
		       result->verdict == VERDICT_KNOWN ? "known failure: " : "", message);
	}
	fputs("</testcase>\n", out);
}

static void put_suite(FILE *out, const struct facts *facts, const struct results *results,
		      size_t id, const char *board)
{
	const char *suite = board ?: name_part(results->items->name, NAME_SUITE);
	const char *started = facts_get(facts, "started");
	time_t now = time(NULL);
	char stamp[sizeof("2000-01-01T00:00:00")];

	/* The schema wants a time, and no zone after it. */
	if (started)
		snprintf(stamp, sizeof(stamp), "%s", started);
	else
		strftime(stamp, sizeof(stamp), "%FT%T", gmtime(&now));
	markup(out,
	       " <testsuite package=\"pmucheck\" id=\"%zu\" name=\"%s\" timestamp=\"%s\" "
	       "hostname=\"localhost\" "
	       "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"0\">\n  "
	       "<properties>\n",
	       id, suite, stamp, results->count, results_count(results, VERDICT_FAIL),
	       results_count(results, VERDICT_ERROR),
	       results_count(results, VERDICT_SKIP) + results_count(results, VERDICT_KNOWN));
	for_each_fact(fact, facts)
		markup(out, "   <property name=\"%s\" value=\"%s\"/>\n", fact->key, fact->value);
	for_each_result(result, results)
		put_measurements(out, result);
	fputs("  </properties>\n", out);
	for_each_result(result, results)
		put_case(out, result, board);
	fputs("  <system-out>", out);
	for_each_result(result, results) {
		if (result->verdict != VERDICT_WARN && result->verdict != VERDICT_KNOWN)
			continue;
		markup(out, "%s %s: %s\n", verdict_name(result->verdict), result->name,
		       result->says ?: "");
		put_details(out, result);
	}
	fputs("</system-out>\n  <system-err/>\n </testsuite>\n", out);
}

/* JUnit has no verdict for a whole run, and takes one with no failure for good. */
static struct result nothing_checked(char *verdict)
{
	return (struct result){ .name = "run.system.checked",
				.verdict = VERDICT_ERROR,
				.cause = verdict };
}

void junit_write(FILE *out, const struct record *record)
{
	const struct results *all = &record->results;
	size_t id = 0;

	fputs(HEAD, out);
	for (size_t first = 0, next = 0; first < all->count; first = next) {
		const char *name = all->items[first].name;

		while (next < all->count &&
		       strncmp(name, all->items[next].name, strcspn(name, ".") + 1) == 0)
			next++;
		put_suite(out, &record->facts,
			  &(struct results){ .items = all->items + first, .count = next - first },
			  id++, NULL);
	}
	if (!has_checked(record)) {
		struct result error = nothing_checked(results_verdict_text(all));

		put_suite(out, &record->facts, &(struct results){ .items = &error, .count = 1 }, id,
			  NULL);
		free(error.cause);
	}
	fputs("</testsuites>\n", out);
}

/* Stands for all of a rule's results on the board, with the details of one that has its verdict. */
static struct result case_for(const struct board *board, const struct column *column)
{
	enum verdict verdict = worst_of(verdicts_of(board, column));
	struct result result = { .verdict = verdict,
				 .says = verdict == VERDICT_SKIP ? NULL : column->says };

	for_each(problem, board->problems.items,
		 verdict == VERDICT_PASS ? 0 : board->problems.count) {
		char *rule = rule_of(problem);

		if (!result.name && problem->verdict == verdict && strcmp(rule, column->rule) == 0)
			result = *problem;
		free(rule);
	}
	result.name = (char *)column->rule;
	return result;
}

void fleet_junit_write(FILE *out, const struct fleet *fleet)
{
	fputs(HEAD, out);
	for_each_board(board, fleet) {
		struct results cases = { 0 }; /* which borrow their text */

		*APPEND(cases.items, cases.count) = (struct result){
			.name = "fleet.like-its-siblings",
			.verdict = is_unlike_siblings(board) ? VERDICT_FAIL :
				   board->is_partial	     ? VERDICT_SKIP :
							       VERDICT_PASS,
			.cause = board->remarks.count ? (char *)board->remarks.items[0] : NULL,
		};
		if (!board->has_checked)
			*APPEND(cases.items, cases.count) = nothing_checked(board->verdict);
		for_each_column(column, fleet)
			if (verdicts_of(board, column))
				*APPEND(cases.items, cases.count) = case_for(board, column);
		put_suite(out, &board->facts, &cases, board - fleet->boards, board->name);
		free(cases.items);
	}
	fputs("</testsuites>\n", out);
}
