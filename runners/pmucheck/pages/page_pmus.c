// SPDX-License-Identifier: GPL-2.0
#include "page_pmus.h"

#include <stdlib.h>
#include <string.h>

#include "base/stem.h"
#include "formats/markup.h"

#define WORD_BITS 64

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

static bool has_stem(const struct pmu *pmu, const char *stem)
{
	char *own = stem_of(pmu->name);
	bool is_same = strcmp(own, stem) == 0;

	free(own);
	return is_same;
}

static void put_names(FILE *out, const struct pmu *pmus, size_t count)
{
	for (size_t first = 0, next; first < count; first = next) {
		char *stem = stem_of(pmus[first].name);

		for (next = first; next < count && has_stem(&pmus[next], stem);)
			next++;
		if (next - first >= MANY_INSTANCES) {
			markup(out, "<code>%s</code> (%zu)", stem, next - first);
		} else {
			markup(out, "<code>%s</code>", pmus[first].name);
			next = first + 1;
		}
		fputs(next < count ? ", " : " ", out);
		free(stem);
	}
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
		put_names(out, pmu, next - first);
		markup(out, "<span class=\"dim\">%s &middot; %zu event%s%s</span></h3>\n",
		       pmu_kind_name(pmu), pmu->nr_events, pmu->nr_events == 1 ? "" : "s",
		       pmu->nr_formats ? "" : ", no formats");
		if (pmu->nr_formats)
			put_formats(out, pmu);
		fputs("</section>\n", out);
	}
}

void page_pmus(FILE *out, const struct machine *machine)
{
	put_pmus(out, machine, true);
	put_pmus(out, machine, false);
}
