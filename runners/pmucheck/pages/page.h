/* SPDX-License-Identifier: GPL-2.0 */
/* The parts that the board's page and the fleet's have in common. */
#ifndef PMUCHECK_PAGE_H
#define PMUCHECK_PAGE_H

#include "formats/formats.h"
#include "formats/markup.h"

extern const char page_style[];
/* The worst first. */
extern const enum verdict by_severity[NR_VERDICTS];

/* Starts the page with its verdict: a word, a colour named as a verdict, and what it is about. */
void page_begin(FILE *out, const char *word, enum verdict tone, const char *subject);
void page_end(FILE *out);
/* VERDICT_PASS, VERDICT_FAIL, or VERDICT_SKIP if nothing was checked. */
enum verdict page_tone(const struct record *record);
void page_totals(FILE *out, const size_t counts[NR_VERDICTS]);
void page_measurements(FILE *out, const struct result *result);
/* One result in full, but for the offenders past @limit. */
void page_result(FILE *out, const struct result *result, size_t limit);
/* The skips by cause, and what was left out. @with_names: each skipped result too. */
void page_unchecked(FILE *out, const struct record *record, bool with_names);

#endif
