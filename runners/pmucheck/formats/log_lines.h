/* SPDX-License-Identifier: GPL-2.0 */
/* What a single line of a log shows, even if the lines around it are lost. */
#ifndef PMUCHECK_LOG_LINES_H
#define PMUCHECK_LOG_LINES_H

#include "results/result.h"

/* The failures and errors that @line counts, if it is our "# Totals:". kselftest has one too. */
uint64_t failures_in_totals(const char *line);
/* Whether @text starts with the name of a result of ours, and not of another program's. */
bool names_our_result(const char *text);
/* @opening is "ok " or "not ok ". The rest of the line may be damaged. */
bool is_our_result(const char *line, const char *opening);
bool tells_of_failure(const char *line);
/* The result that a summary's "# Failed NAME: ..." or "# Error NAME: ..." stands for. */
bool parse_summarised_failure(const char *line, struct result *result);

#endif
