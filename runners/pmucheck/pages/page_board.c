// SPDX-License-Identifier: GPL-2.0
/* The page for one board. */
#include <stdlib.h>
#include <string.h>

#include "page.h"

#define WORD_BITS 64

static void put_head(FILE *out, const struct record *record)
{
	static const char *const words[NR_VERDICTS] = { [VERDICT_PASS] = "Passed",
							[VERDICT_FAIL] = "Failed",
							[VERDICT_SKIP] = "Nothing checked" };
	const struct facts *facts = &record->facts;
	const char *command = facts_get(facts, "command") ?: "";
	size_t counts[NR_VERDICTS] = { 0 };

	page_begin(out, words[page_tone(record)], page_tone(record),
		   facts_get(facts, "cpu") ?: "unknown CPU");
	markup(out, "<p>Linux %s", facts_get(facts, "kernel") ?: "unknown");
	if (facts_get(facts, "board"))
		markup(out, " &middot; %s", facts_get(facts, "board"));
	if (facts_get(facts, "emulated"))
		fputs(" &middot; <b>emulated</b>", out);
	if (is_from_capture(facts))
		fputs(" &middot; <b>checked offline, from a capture</b>", out);
	if (strstr(command, " --only") || strstr(command, " --skip") || facts_get(facts, "after"))
		fputs(" &middot; <b>a partial run</b>", out);
	fputs("</p>\n", out);
	if (facts_get(facts, NO_CORE_PMU_FACT))
		markup(out, "<p><b>There is no core PMU:</b> %s</p>\n",
		       facts_get(facts, NO_CORE_PMU_FACT));
	for_each_result(result, &record->results)
		counts[result->verdict]++;
	page_totals(out, counts);
}

static void put_problems(FILE *out, const struct results *results, const char *title,
			 enum verdict first, enum verdict second)
{
	if (results_count(results, first) + results_count(results, second))
		markup(out, "<h2>%s</h2>\n", title);
	for_each_result(result, results)
		if (result->verdict == first)
			page_result(out, result, SIZE_MAX);
	for_each_result(result, results)
		if (result->verdict == second)
			page_result(out, result, SIZE_MAX);
}

static int by_position(const void *left, const void *right)
{
	const struct format *a = left, *b = right;
	int order = (int)a->field.word - (int)b->field.word;

	order = order ?: __builtin_ffsll(a->field.mask) - __builtin_ffsll(b->field.mask);
	return order ?: strcmp(a->name, b->name);
}

/* A bar for each run of bits, on a grid of 64 columns with the highest bit at the left. */
static void put_field(FILE *out, const struct format *format)
{
	uint64_t mask = format->field.mask;

	markup(out, "<tr><th>%s<td><div class=\"bits word%zu\">", format->name,
	       (size_t)format->field.word);
	for (size_t low = 0, end; low < WORD_BITS; low = end + 1) {
		for (end = low; end < WORD_BITS && (mask >> end & 1);)
			end++;
		if (end > low)
			markup(out, "<i style=\"grid-column:%zu/span %zu\"></i>",
			       WORD_BITS + 1 - end, end - low);
	}
	markup(out, "</div><td>%s%s\n", format->text, mask ? "" : " (malformed)");
}

static void put_formats(FILE *out, const struct pmu *pmu)
{
	size_t size = pmu->nr_formats * sizeof(*pmu->formats);
	struct format *sorted = memcpy(allocated(malloc(size)), pmu->formats, size);

	qsort(sorted, pmu->nr_formats, sizeof(*sorted), by_position);
	fputs("<table class=\"formats\"><tr><td><td><div class=\"ruler\">", out);
	for (size_t bit = WORD_BITS; bit; bit -= 8)
		markup(out, "<span>%zu</span>", bit - 8);
	fputs("</div><td>\n", out);
	for_each(format, sorted, pmu->nr_formats)
		put_field(out, format);
	fputs("</table>\n", out);
	free(sorted);
}

static bool look_alike(const struct pmu *a, const struct pmu *b)
{
	if (a->driver.kind != b->driver.kind || a->nr_events != b->nr_events ||
	    a->nr_formats != b->nr_formats)
		return false;
	for (size_t i = 0; i < a->nr_formats; i++)
		if (strcmp(a->formats[i].name, b->formats[i].name) != 0 ||
		    strcmp(a->formats[i].text, b->formats[i].text) != 0)
			return false;
	return true;
}

/* A server has dozens of copies of each uncore PMU, which share one picture. */
static void put_pmus(FILE *out, const struct machine *machine, bool hardware)
{
	for (size_t first = 0, next = 0; first < machine->nr_pmus; first = next) {
		const struct pmu *pmu = &machine->pmus[first];

		while (next < machine->nr_pmus && look_alike(pmu, &machine->pmus[next]))
			next++;
		if (is_hardware_pmu(pmu) != hardware)
			continue;
		fputs("<section class=\"pmu\">\n<h3>", out);
		for_each(copy, pmu, next - first)
			markup(out, "<code>%s</code>%s ", copy->name,
			       copy + 1 < machine->pmus + next ? "," : "");
		markup(out, "<span class=\"dim\">%s &middot; %zu event%s%s</span></h3>\n",
		       pmu_kind_name(pmu), pmu->nr_events, pmu->nr_events == 1 ? "" : "s",
		       pmu->nr_formats ? "" : ", no formats");
		if (pmu->nr_formats)
			put_formats(out, pmu);
		fputs("</section>\n", out);
	}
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

static void put_passes(FILE *out, const struct results *results)
{
	markup(out,
	       "<h2>Passed</h2>\n<details class=\"pass\"><summary><span class=\"tag\">%zu "
	       "passed</span> checked, and they hold</summary><ul class=\"names\">\n",
	       results_count(results, VERDICT_PASS));
	for_each_result(result, results) {
		if (result->verdict != VERDICT_PASS)
			continue;
		markup(out, "<li><code>%s</code>\n", result->name);
		page_measurements(out, result);
		for_each(note, result->notes.items, result->notes.count)
			markup(out, "<p class=\"dim\">%s</p>\n", *note);
	}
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
	fputs("<h2>Not checked</h2>\n", out);
	page_unchecked(out, record, true);
	fputs("<h2>PMUs and their format bits</h2>\n", out);
	if (record->machine) {
		put_pmus(out, record->machine, true);
		put_pmus(out, record->machine, false);
	} else {
		fputs("<p>The log holds no snapshot; run with <code>--embed-snapshot</code>.</p>\n",
		      out);
	}
	put_passes(out, &record->results);
	put_facts(out, &record->facts);
	page_end(out);
}
