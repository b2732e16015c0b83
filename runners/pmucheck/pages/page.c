// SPDX-License-Identifier: GPL-2.0
#include "page.h"

#include <stdlib.h>

/* Offenders past these are folded away. */
#define OPEN_FINDINGS 8

const enum verdict by_severity[NR_VERDICTS] = { VERDICT_ERROR, VERDICT_FAIL, VERDICT_KNOWN,
						VERDICT_WARN,  VERDICT_SKIP, VERDICT_PASS };

void page_begin(FILE *out, const char *word, enum verdict tone, const char *subject)
{
	markup(out,
	       "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	       "style-src 'unsafe-inline'\">\n"
	       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	       "<title>%s: %s - pmucheck</title>\n",
	       word, subject);
	fprintf(out, "<style>\n%s</style>\n", page_style);
	markup(out, "<main>\n<header class=\"%s\">\n<h1><b>%s</b> %s</h1>\n", verdict_name(tone),
	       word, subject);
}

void page_end(FILE *out)
{
	fputs("<footer>Made by pmucheck " PMUCHECK_VERSION ". <code>pmucheck explain NAME</code> "
	      "gives a result's source and usual fix.</footer>\n</main>\n</html>\n",
	      out);
}

enum verdict page_tone(const struct record *record)
{
	int code = results_exit_code(&record->results);

	return code == EXIT_PASSED ? VERDICT_PASS :
	       code == EXIT_FAILED ? VERDICT_FAIL :
				     VERDICT_SKIP;
}

void page_totals(FILE *out, const size_t counts[NR_VERDICTS])
{
	fputs("<div class=\"bar\">", out);
	for_each(verdict, by_severity, NR_VERDICTS)
		if (counts[*verdict])
			markup(out, "<i class=\"%s\" style=\"flex:%zu\"></i>",
			       verdict_name(*verdict), counts[*verdict]);
	fputs("</div>\n<p class=\"totals\">", out);
	for_each(verdict, by_severity, NR_VERDICTS)
		if (counts[*verdict])
			markup(out, "<span class=\"%s\"><b>%zu</b> %s</span> ",
			       verdict_name(*verdict), counts[*verdict], verdict_name(*verdict));
	fputs("</p>\n</header>\n", out);
}

static void put_findings(FILE *out, const struct finding *findings, size_t count)
{
	fputs("<table class=\"findings\"><tr><th>Offender<th>Expected<th>Seen\n", out);
	for_each(finding, findings, count)
		markup(out, "<tr><td>%s<td>%s<td>%s\n", finding->offender, finding->expected,
		       finding->seen);
	fputs("</table>\n", out);
}

void page_measurements(FILE *out, const struct result *result)
{
	for_each_measurement(measured, result)
	{
		char *text = measurement_text(measured);

		markup(out, "<p class=\"dim\">Measured: %s</p>\n", text);
		free(text);
	}
}

void page_result(FILE *out, const struct result *result, size_t limit)
{
	const char *verdict = verdict_name(result->verdict);
	size_t shown = result->nr_findings < limit ? result->nr_findings : limit;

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
	if (shown < result->nr_findings)
		markup(out, "<p class=\"dim\">The board's own report has %zu more.</p>\n",
		       result->nr_findings - shown);
	page_measurements(out, result);
	for_each(note, result->notes.items, result->notes.count)
		markup(out, "<p class=\"dim\">Note: %s</p>\n", *note);
	fputs("</article>\n", out);
}

void page_unchecked(FILE *out, const struct record *record, bool with_names)
{
	json_t *causes = allocated(json_object());

	for_each_result(result, &record->results)
		if (result->verdict == VERDICT_SKIP)
			json_object_set_new(
				member(causes, result->cause ?: "no cause given", json_object),
				result->name, json_integer(result - record->results.items));
	for_each_key(cause, causes) {
		json_t *names = json_object_get(causes, cause);

		fputs(with_names ? "<details class=\"skip\"><summary>" : "<p class=\"skip\">", out);
		markup(out, "<span class=\"tag\">%zu skipped</span> %s", json_object_size(names),
		       cause);
		fputs(with_names ? "</summary><ul class=\"names\">\n" : "</p>\n", out);
		if (!with_names)
			continue;
		for_each_key(name, names) {
			size_t place = json_integer_value(json_object_get(names, name));

			markup(out, "<li><code>%s</code>\n", name);
			page_measurements(out, &record->results.items[place]);
		}
		fputs("</ul></details>\n", out);
	}
	if (!json_object_size(causes))
		fputs("<p>No result was skipped.</p>\n", out);
	json_decref(causes);
	if (!with_names || !record->left_out.count)
		return;
	markup(out,
	       "<details class=\"skip\"><summary><span class=\"tag\">%zu left out</span> suites "
	       "that this platform does not need</summary><ul>\n",
	       record->left_out.count);
	for_each(suite, record->left_out.items, record->left_out.count)
		markup(out, "<li>%s\n", *suite);
	fputs("</ul></details>\n", out);
}
