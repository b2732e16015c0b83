// SPDX-License-Identifier: GPL-2.0
/* The page for one board. */
#include <string.h>

#include "formats/outline.h"
#include "page.h"
#include "page_pmus.h"
#include "plot.h"
#include "results/folds.h"

static void put_head(FILE *out, const struct record *record)
{
	const struct facts *facts = &record->facts;
	const char *board = facts_get(facts, "board"),
		   *cpu = facts_get(facts, "cpu") ?: "unknown CPU";
	int code = results_exit_code(&record->results);
	struct share shares[NR_VERDICTS];

	if (code == EXIT_NOTHING_CHECKED)
		page_begin(out, "Nothing checked", VERDICT_SKIP, board ?: cpu);
	else
		page_begin(out, code ? "Failed" : "Passed", code ? VERDICT_FAIL : VERDICT_PASS,
			   board ?: cpu);
	fputs("<p>", out);
	if (board)
		markup(out, "%s &middot; ", cpu);
	markup(out, "Linux %s", facts_get(facts, "kernel") ?: "unknown");
	if (facts_get(facts, "firmware"))
		markup(out, " &middot; firmware %s", facts_get(facts, "firmware"));
	if (facts_get(facts, "emulated"))
		fputs(" &middot; <b>emulated</b>", out);
	if (is_from_capture(facts))
		fputs(" &middot; <b>checked offline, from a capture</b>", out);
	if (record_is_partial(record))
		fputs(" &middot; <b>a partial run</b>", out);
	fputs("</p>\n", out);
	if (record->results.denial)
		markup(out, "<p><b>No event could be opened:</b> %s</p>\n", record->results.denial);
	if (facts_get(facts, NO_CORE_PMU_FACT))
		markup(out, "<p><b>There is no core PMU:</b> %s</p>\n",
		       facts_get(facts, NO_CORE_PMU_FACT));
	page_provenance(out, facts);
	for (size_t i = 0; i < NR_VERDICTS; i++)
		shares[i] = (struct share){ verdict_name(by_severity[i]), by_severity[i],
					    results_count(&record->results, by_severity[i]) };
	page_totals(out, shares, NR_VERDICTS);
}

static void put_limits(FILE *out, const struct record *record)
{
	struct strings limits = limits_of(record);

	fputs("<h2>What this run cannot show</h2>\n<ul class=\"pmu limits\">\n", out);
	for_each(limit, limits.items, limits.count)
		markup(out, "<li>%s\n", *limit);
	fputs("</ul>\n", out);
	strings_free(&limits);
}

static void put_events_noted(FILE *out, const struct result *result, enum tag_kind kind,
			     const char *label, enum verdict tone)
{
	bool any = false;

	for_each_note(note, result) {
		if (note->tag.kind != kind)
			continue;
		if (!any)
			markup(out, "<p class=\"%s\"><span class=\"tag\">%s</span>",
			       verdict_name(tone), label);
		markup(out, "<code> %s</code>", note->tag.subject);
		any = true;
	}
	fputs(any ? "</p>\n" : "", out);
}

/* Many like instances get one line, which opens to show each. In a list, that line is an item. */
static void put_folded(FILE *out, const struct results *results, bool is_list,
		       bool (*is_wanted)(const struct result *result, const void *context),
		       const void *context, void (*put)(FILE *out, const struct result *result))
{
	struct folds folds = fold_results(results, is_wanted, context);

	for_each_fold(fold, &folds)
	{
		const char *verdict = verdict_name(fold->first->verdict);

		if (fold->count == 1) {
			put(out, fold->first);
			continue;
		}
		fputs(is_list ? "<li>" : "", out);
		markup(out,
		       "<details class=\"%s\"><summary><code>%s</code> <span class=\"tag\">%s on "
		       "%zu PMUs</span></summary>\n",
		       verdict, fold->name, verdict, fold->count);
		fputs(is_list ? "<ul>" : "", out);
		for_each(place, fold->places, fold->count)
			put(out, &results->items[*place]);
		fputs(is_list ? "</ul></details>\n" : "</details>\n", out);
	}
	folds_free(&folds);
}

static bool has_verdict(const struct result *result, const void *verdict)
{
	return result->verdict == *(const enum verdict *)verdict;
}

static bool lists_events(const struct result *result, const void *context)
{
	(void)context;
	return result_measurement(result, "validated");
}

static void put_events(FILE *out, const struct result *result)
{
	markup(out, "<section class=\"pmu\"><h3><code>%s</code></h3>\n",
	       name_part(result->name, NAME_PMU));
	put_events_noted(out, result, TAG_VALIDATED, "validated", VERDICT_PASS);
	put_events_noted(out, result, TAG_ONLY_MOVED, "only seen to move", VERDICT_WARN);
	put_events_noted(out, result, TAG_NOT_VALIDATED, "not validated", VERDICT_SKIP);
	fputs("</section>\n", out);
}

static void put_validated(FILE *out, const struct results *results)
{
	bool any = false;

	fputs("<h2>Events validated</h2>\n", out);
	put_folded(out, results, false, lists_events, NULL, put_events);
	for_each_result(result, results)
		any |= lists_events(result, NULL);
	if (!any)
		fputs("<p>None: no listed event was held to a workload whose counts are "
		      "known.</p>\n",
		      out);
}

static bool has_plot(const struct result *result)
{
	for_each_measurement(measured, result)
		if (has_bounds(measured))
			return true;
	return false;
}

/* Those of the other results stand beside their findings. */
static bool is_plotted_pass(const struct result *result, const void *context)
{
	(void)context;
	return result->verdict == VERDICT_PASS && has_plot(result);
}

static void put_plot(FILE *out, const struct result *result)
{
	markup(out, "<section class=\"pmu\"><h3><code>%s</code></h3>\n", result->name);
	plot_measurements(out, result);
	fputs("</section>\n", out);
}

static void put_plots(FILE *out, const struct results *results)
{
	bool any = false;

	for_each_result(result, results)
		any |= is_plotted_pass(result, NULL);
	if (any)
		fputs("<h2>Measurements against their bounds</h2>\n", out);
	put_folded(out, results, false, is_plotted_pass, NULL, put_plot);
}

static bool is_skipped_for(const struct result *result, const void *cause)
{
	return result->verdict == VERDICT_SKIP && strcmp(skip_heading(result), cause) == 0;
}

static void put_skip(FILE *out, const struct result *result)
{
	markup(out, "<li><code>%s</code>\n", result->name);
	if (result->cause && strcmp(result->cause, skip_heading(result)) != 0)
		markup(out, "<p class=\"dim\">%s</p>\n", result->cause);
	plot_measurements(out, result);
}

static void put_unchecked(FILE *out, const struct record *record)
{
	json_t *causes = skips_by_cause(&record->results);

	fputs("<h2>Not checked</h2>\n", out);
	for_each_key(cause, causes) {
		json_t *places = json_object_get(causes, cause);

		markup(out,
		       "<details class=\"skip\"><summary><span class=\"tag\">%zu skipped</span> "
		       "%s</summary><ul class=\"names\">\n",
		       json_array_size(places), cause);
		put_folded(out, &record->results, true, is_skipped_for, cause, put_skip);
		fputs("</ul></details>\n", out);
	}
	if (!json_object_size(causes))
		fputs("<p>No result was skipped.</p>\n", out);
	json_decref(causes);
	if (!record->left_out.count)
		return;
	markup(out,
	       "<details class=\"skip\"><summary><span class=\"tag\">%zu left out</span> suites "
	       "that this platform does not need</summary><ul>\n",
	       record->left_out.count);
	for_each(suite, record->left_out.items, record->left_out.count)
		markup(out, "<li>%s\n", *suite);
	fputs("</ul></details>\n", out);
}

static void put_problems(FILE *out, const struct results *results, const char *title,
			 enum verdict first, enum verdict second)
{
	if (results_count(results, first) + results_count(results, second))
		markup(out, "<h2>%s</h2>\n", title);
	put_folded(out, results, false, has_verdict, &first, page_result);
	put_folded(out, results, false, has_verdict, &second, page_result);
}

static void put_facts(FILE *out, const struct facts *facts)
{
	static const char *const groups[] = { "machine", "kernel", "run" };

	fputs("<h2>Machine, kernel and run</h2>\n<table class=\"facts\">\n", out);
	for_each(group, groups, COUNT_OF(groups))
		for_each_fact(fact, facts)
			if (strcmp(fact_group(fact), *group) == 0)
				markup(out, "<tr><th>%s<td>%s\n", fact->key, fact->value);
	fputs("</table>\n", out);
}

static void put_pass(FILE *out, const struct result *result)
{
	markup(out, "<li><code>%s</code>\n", result->name);
	if (!has_plot(result))
		plot_measurements(out, result);
	for_each_note(note, result)
		markup(out, "<p class=\"dim\">%s</p>\n", note->text);
}

static void put_passes(FILE *out, const struct results *results)
{
	markup(out,
	       "<h2>Passed</h2>\n<details class=\"pass\"><summary><span class=\"tag\">%zu "
	       "passed</span> checked, and they hold</summary><ul class=\"names\">\n",
	       results_count(results, VERDICT_PASS));
	put_folded(out, results, true, has_verdict, &(enum verdict){ VERDICT_PASS }, put_pass);
	fputs("</ul></details>\n", out);
}

void board_page_write(FILE *out, const struct record *record)
{
	put_head(out, record);
	put_problems(out, &record->results, "Failures", VERDICT_ERROR, VERDICT_FAIL);
	put_problems(out, &record->results, "Known failures and warnings", VERDICT_KNOWN,
		     VERDICT_WARN);
	for_each(entry, record->stale.items, record->stale.count)
		markup(out, "<p class=\"warn\"><span class=\"tag\">stale waiver</span> %s</p>\n",
		       *entry);
	put_limits(out, record);
	put_unchecked(out, record);
	put_validated(out, &record->results);
	put_plots(out, &record->results);
	fputs("<h2>PMUs and their format bits</h2>\n", out);
	if (record->machine)
		page_pmus(out, record->machine);
	else
		markup(out, "<p>The log cannot show them: %s.</p>\n", why_no_machine(record));
	put_passes(out, &record->results);
	put_facts(out, &record->facts);
	page_end(out);
}
