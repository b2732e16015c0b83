// SPDX-License-Identifier: GPL-2.0
#include "summary.h"

#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/letters.h"
#include "engine/defects.h"
#include "formats/outline.h"
#include "results/tap.h"
#include "run/waivers.h"

#define WIDTH 79
/* With the progress, and the lines that follow, these keep a run within 25 lines or 100. */
#define LAST_LINE_TO_START_A_FAILURE 44
#define LINES_FOR_OTHER_FAILURES 8
#define LINES_FOR_WARNINGS 3
#define LAST_SKIP_LINE_IF_HEALTHY 16
#define LINES_FOR_SKIPS 8
#define STALE_WAIVERS 3
/* For our own sentences, whose end is often the cure. None is that long; a stored one might be. */
#define WHOLE 12

bool wants_summary;

const struct cli_option summary_options[] = {
	{ "summary", NULL, "print the verdict and each failure in words, in place of TAP",
	  .flag = &wants_summary },
	{ 0 },
};

static size_t nr_planned, nr_done, nr_lines;
static char last_suite[64];

static void show_progress(const char *name, bool is_done)
{
	const char *suite = name_part(name, NAME_SUITE);

	nr_done += is_done;
	if (isatty(STDERR_FILENO)) {
		if (!is_done || strcmp(suite, last_suite) != 0)
			fprintf(stderr, "\r\033[K[%zu of %zu] %.60s", nr_done, nr_planned, name);
	} else if (strcmp(suite, last_suite) != 0) {
		fprintf(stderr, "%s %s", *last_suite ? "" : "Checking:", suite);
	}
	snprintf(last_suite, sizeof(last_suite), "%s", suite);
	if (nr_done == nr_planned)
		fputs(isatty(STDERR_FILENO) ? "\r\033[K" : "\n", stderr);
}

void summary_follow(size_t planned)
{
	nr_planned = planned;
	tap_divert(show_progress);
}

/* Text is kept as ASCII, and a terminal that takes UTF-8 is shown its letters. */
static char *for_terminal(const char *text)
{
	locale_t locale = newlocale(LC_CTYPE_MASK, "", NULL);
	bool takes_utf8 = locale && strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;

	if (locale)
		freelocale(locale);
	return takes_utf8 ? with_letters(text) : xstrdup(text);
}

/* How much of @text goes on a line with @room. A word is cut only if it fills the line. */
static int fitting(const char *text, int room)
{
	const char *space;

	if ((int)strlen(text) <= room)
		return (int)strlen(text);
	space = memrchr(text + 1, ' ', room);
	if (space)
		return (int)(space - text);
	while ((text[room] & 0xc0) == 0x80)
		room--;
	return room;
}

/* Wraps printable text under @indent, and cuts it after @most lines. */
static PRINTF_LIKE(3) void say(int indent, int most, const char *format, ...)
{
	char *escaped, *text;
	va_list args;

	va_start(args, format);
	escaped = xvasprintf(format, args);
	va_end(args);
	text = for_terminal(escaped);
	for (const char *rest = text; most--; nr_lines++) {
		int margin = rest == text ? indent : indent + 2;
		int length = fitting(rest, WIDTH - margin);

		if (!rest[length])
			most = 0;
		else if (!most)
			length = fitting(rest, WIDTH - margin - (int)strlen(" ..."));
		printf("%*s%.*s%s\n", margin, "", length, rest,
		       !most && rest[length] ? " ..." : "");
		rest += length + (rest[length] == ' ');
	}
	free(escaped);
	free(text);
}

/* A new object: for each rule with such a verdict, the places of its results. */
static json_t *by_rule(const struct results *results, enum verdict first, enum verdict second)
{
	json_t *rules = allocated(json_object());
	const enum verdict verdicts[] = { first, second };

	for_each(verdict, verdicts, first == second ? 1 : 2) {
		for_each_result(result, results) {
			char *rule = result->verdict == *verdict ? rule_of(result) : NULL;

			if (rule)
				json_array_append_new(member(rules, rule, json_array),
						      json_integer(result - results->items));
			free(rule);
		}
	}
	return rules;
}

static const struct result *first_of(const struct results *results, json_t *places)
{
	return &results->items[json_integer_value(json_array_get(places, 0))];
}

static void say_name(int indent, const struct result *result, size_t alike)
{
	if (alike > 1)
		say(indent, 1, "%s, and on %zu more PMUs", result->name, alike - 1);
	else
		say(indent, 1, "%s", result->name);
}

/* A command is not wrapped, so that it can be copied. */
static void say_next_step(const struct record *record, const struct result *result)
{
	const char *command = result->advice[ADVICE_REPRODUCE];

	if (!command)
		printf("  Next: pmucheck explain %s\n", result->name);
	else if (result->reproducer.kind == TAG_MAKES_PROGRAM && !record->path)
		printf("  Next: run with --json RESULT, then: %s\n", command);
	else
		printf("  Next: %s\n", command);
	nr_lines++;
}

static void say_failure(const struct record *record, const struct result *result, size_t alike)
{
	const struct note *defect = result_find_note(result, TAG_DEFECT);
	const struct finding *first = result->findings;
	int notes = 0;

	say(0, 1, "%s", "");
	say_name(0, result, alike);
	if (result->cause)
		say(2, WHOLE, "It could not finish: %s.", result->cause);
	else if (result->says)
		say(2, WHOLE, "The rule: %s", result->says);
	if (first && (!result->cause || is_about_log(result)))
		say(2, 3, "For %s we expected: %s. But we saw: %s.%s", first->offender,
		    first->expected, first->seen,
		    result->nr_findings > 1 ? " There are more like it." : "");
	for_each_note(note, result)
		if (!note->tag.kind && !notes++)
			say(2, 3, "Note: %s.", note->text);
	if (defect)
		say(2, WHOLE, "This is a known kernel defect: %s.", defect->tag.subject);
	if (result->advice[ADVICE_FIX] && result->advice[ADVICE_COMPONENT])
		say(2, WHOLE, "The fault is probably in the %s. %s",
		    result->advice[ADVICE_COMPONENT], result->advice[ADVICE_FIX]);
	else if (result->advice[ADVICE_FIX])
		say(2, WHOLE, "%s", result->advice[ADVICE_FIX]);
	say_next_step(record, result);
}

/* Names rules, one to a line, from the @first on. */
static void list_rules(const struct results *results, json_t *rules, size_t first, size_t room)
{
	size_t number = 0, left = json_object_size(rules) - first;

	for_each_key(rule, rules) {
		json_t *places = json_object_get(rules, rule);

		if (number++ < first)
			continue;
		if (--room == 0 && left > 1) {
			say(2, 1, "and %zu more rules", left);
			return;
		}
		say_name(2, first_of(results, places), json_array_size(places));
		left--;
	}
}

static void say_failures(const struct record *record)
{
	json_t *rules = by_rule(&record->results, VERDICT_ERROR, VERDICT_FAIL);
	size_t told = 0;

	for_each_key(rule, rules) {
		json_t *places = json_object_get(rules, rule);

		if (nr_lines > LAST_LINE_TO_START_A_FAILURE)
			break;
		say_failure(record, first_of(&record->results, places), json_array_size(places));
		told++;
	}
	if (told)
		say(0, 1, "%s", "");
	if (told < json_object_size(rules)) {
		say(0, 1, "These failed too; --html FILE shows them all:");
		list_rules(&record->results, rules, told, LINES_FOR_OTHER_FAILURES);
	}
	json_decref(rules);
}

static void say_missing_fixes(const struct results *results)
{
	json_t *missing = allocated(json_object());

	for_each_result(result, results)
		for_each_note(note, result)
			if (note->tag.kind == TAG_MISSING_FIX)
				json_object_set_new(missing, note->tag.subject, json_null());
	if (json_object_size(missing))
		say(0, 1,
		    "This kernel seems to lack %zu of Linux's fixes:", json_object_size(missing));
	for_each_key(citation, missing)
		say(2, WHOLE, "%s", citation);
	json_decref(missing);
}

static void suggest_upstream(const struct record *record)
{
	size_t count;

	defects_look_up(record->machine);
	count = count_upstream(&record->results);
	if (count)
		say(0, WHOLE, UPSTREAM_HINT ".", count);
}

static void say_warnings(const struct record *record)
{
	json_t *rules = by_rule(&record->results, VERDICT_WARN, VERDICT_KNOWN);

	if (json_object_size(rules))
		say(0, 1, "Warnings and waived failures; `pmucheck explain NAME` tells more:");
	list_rules(&record->results, rules, 0, LINES_FOR_WARNINGS);
	json_decref(rules);
	if (record->stale.count)
		say(0, 1, "Waivers that waive nothing: %zu", record->stale.count);
	for (size_t i = 0; i < record->stale.count && i < STALE_WAIVERS; i++)
		say(2, WHOLE, "%s", record->stale.items[i]);
}

static void say_skips(const struct results *results, size_t last_line)
{
	json_t *causes = skips_by_cause(results);
	size_t left = results_count(results, VERDICT_SKIP);

	if (left)
		say(0, 1, "Not checked:");
	for_each_key(cause, causes) {
		size_t count = json_array_size(json_object_get(causes, cause));

		if (nr_lines + 1 + strlen(cause) / (WIDTH - 16) + (count < left) > last_line)
			break;
		say(2, WHOLE, "%zu: %s", count, cause);
		left -= count;
	}
	if (left)
		say(2, 1, "%zu: for other causes, which --html FILE lists", left);
	json_decref(causes);
}

void summary_write(const struct record *record)
{
	const struct facts *facts = &record->facts;
	const char *board = facts_get(facts, "board"), *cpu = facts_get(facts, "cpu") ?: "unknown";
	char *verdict = results_verdict_text(&record->results);
	bool has_failed = results_exit_code(&record->results) == EXIT_FAILED;
	struct strings limits = limits_of(record);

	say(0, 2, "%s%s%s, Linux %s", board ?: "", board ? ", " : "",
	    strcmp(cpu, "unknown") == 0 ? "CPU unknown" : cpu,
	    facts_get(facts, "kernel") ?: "unknown");
	say(0, INT_MAX, "%s", verdict);
	if (facts_get(facts, NO_CORE_PMU_FACT))
		say(0, WHOLE, "There is no core PMU: %s.", facts_get(facts, NO_CORE_PMU_FACT));
	say_failures(record);
	say_missing_fixes(&record->results);
	suggest_upstream(record);
	say_warnings(record);
	say_skips(&record->results,
		  has_failed ? nr_lines + 1 + LINES_FOR_SKIPS : LAST_SKIP_LINE_IF_HEALTHY);
	say(0, 1, "This run cannot show:");
	for_each(limit, limits.items, limits.count)
		say(2, WHOLE, "%s", *limit);
	/* The first has scrolled away. */
	if (has_failed)
		say(0, INT_MAX, "%s", verdict);
	strings_free(&limits);
	free(verdict);
}
