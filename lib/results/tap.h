/* SPDX-License-Identifier: GPL-2.0 */
/* Writes TAP 13 to standard output, in the form that docs/formats.md describes. */
#ifndef PMUCHECK_TAP_H
#define PMUCHECK_TAP_H

#include "result.h"

#define TAP_FORMAT_VERSION 1
#define TAP_RUN_PREFIX "# RUN "
#define TAP_BESIDE_PREFIX "# BESIDE "

/* Prints the header and the plan. */
void tap_begin(size_t planned, bool color);
/* One comment line, whatever bytes the arguments hold. */
PRINTF_LIKE(1) void tap_comment(const char *format, ...);
/* Names a rule that runs beside the one that is announced next. */
void tap_beside(const char *name);
/* Names the live rule about to run, and flushes. */
void tap_announce(const char *name);
/* Returns once what was flushed would survive a kernel panic. */
void tap_drain(void);
void tap_result(const struct result *result);
/* One of these starts the summary: a count for each verdict, or kselftest's own line. */
void tap_totals(const struct results *results);
void tap_kselftest_totals(const struct results *results);
/* Each failure, and the skips by cause. */
void tap_summary(const struct results *results);
/* The last line: the verdict in words. */
void tap_verdict(const struct results *results);
/* From here on, rules and results are not printed, but named to @follow. */
void tap_divert(void (*follow)(const char *name, bool is_done));
/* Flushes. Returns 0, or the errno of the first write that failed. */
int tap_flush(void);

#endif
