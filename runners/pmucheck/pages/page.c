// SPDX-License-Identifier: GPL-2.0
#include "page.h"

#include "plot.h"
#include <pmucheck_texts.h>

/* Offenders past these are folded away. */
#define OPEN_FINDINGS 8

void page_begin(FILE *out, const char *word, enum verdict tone, const char *subject)
{
	markup(out,
	       "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	       "style-src 'unsafe-inline'\">\n"
	       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	       "<title>%s: %s - pmucheck</title>\n",
	       word, subject);
	fprintf(out, "<style>\n%s</style>\n", TEXT_OF_style);
	markup(out, "<main>\n<header class=\"%s\">\n<h1><b>%s</b> %s</h1>\n", verdict_name(tone),
	       word, subject);
}

void page_end(FILE *out)
{
	fputs("<footer>Made by pmucheck " PMUCHECK_VERSION ". <code>pmucheck explain NAME</code> "
	      "gives a result's source and usual fix.</footer>\n</main>\n</html>\n",
	      out);
}

void page_totals(FILE *out, const struct share *shares, size_t count)
{
	fputs("<div class=\"bar\">", out);
	for_each(share, shares, count)
		if (share->count)
			markup(out, "<i class=\"%s\" style=\"flex:%zu\"></i>",
			       verdict_name(share->tone), share->count);
	fputs("</div>\n<p class=\"totals\">", out);
	for_each(share, shares, count)
		if (share->count)
			markup(out, "<span class=\"%s\"><b>%zu</b> %s</span> ",
			       verdict_name(share->tone), share->count, share->name);
	fputs("</p>\n</header>\n", out);
}

void page_provenance(FILE *out, const struct facts *facts)
{
	fputs("<table class=\"facts\">\n", out);
	markup(out, "<tr><th>checked by<td>pmucheck %s, commit %s%s%s\n",
	       facts_get(facts, "pmucheck-version") ?: "of unknown version",
	       facts_get(facts, COMMIT_FACT) ?: "unknown",
	       facts_get(facts, "started") ? ", at " : "", facts_get(facts, "started") ?: "");
	markup(out, "<tr><th>profile<td>%s\n", facts_get(facts, PROFILE_FACT) ?: "none recorded");
	for_each_fact(fact, facts)
		if (after_prefix(fact->key, KNOWN_FACT))
			markup(out, "<tr><th>waivers<td>%s\n", fact->value);
	if (!facts_get(facts, KNOWN_FACT))
		fputs("<tr><th>waivers<td>none recorded\n", out);
	fputs("</table>\n", out);
}

static void put_advice(FILE *out, const struct result *result)
{
	static const char *const labels[NR_ADVICE] = { "source", "usual fix", "probable component",
						       "reproducer" };
	bool any = false;

	for (enum advice kind = 0; kind < NR_ADVICE; kind++) {
		if (!result->advice[kind])
			continue;
		fputs(any ? "" : "<table class=\"facts\">", out);
		markup(out, "<tr><th>%s<td>%s\n", labels[kind], result->advice[kind]);
		any = true;
	}
	fputs(any ? "</table>\n" : "", out);
}

static void put_findings(FILE *out, const struct finding *findings, size_t count)
{
	fputs("<table class=\"findings\"><tr><th>Offender<th>Expected<th>Seen\n", out);
	for_each(finding, findings, count) {
		markup(out, "<tr><td>%s<td>%s<td>%s\n", finding->offender, finding->expected,
		       finding->seen);
		if (finding->place)
			markup(out, "<div class=\"dim\">%s%s%s</div>\n", finding->place,
			       finding->caller ? ", from " : "", finding->caller ?: "");
	}
	fputs("</table>\n", out);
}

void page_result(FILE *out, const struct result *result)
{
	const char *verdict = verdict_name(result->verdict);
	size_t shown = result->nr_findings;

	markup(out,
	       "<article class=\"%s\">\n<h3><span class=\"tag\">%s</span> <code>%s</code></h3>\n",
	       verdict, verdict, result->name);
	if (result->says)
		markup(out, "<p>%s</p>\n", result->says);
	if (result->cause)
		markup(out, "<p><b>%s:</b> %s</p>\n",
		       result->verdict == VERDICT_KNOWN ? "Waived" : "Cause", result->cause);
	if (shown)
		put_findings(out, result->findings, shown < OPEN_FINDINGS ? shown : OPEN_FINDINGS);
	if (shown > OPEN_FINDINGS) {
		markup(out, "<details><summary>%zu more</summary>\n", shown - OPEN_FINDINGS);
		put_findings(out, result->findings + OPEN_FINDINGS, shown - OPEN_FINDINGS);
		fputs("</details>\n", out);
	}
	put_advice(out, result);
	plot_measurements(out, result);
	for_each_note(note, result)
		markup(out, "<p class=\"dim\">Note: %s</p>\n", note->text);
	fputs("</article>\n", out);
}
