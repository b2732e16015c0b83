/* SPDX-License-Identifier: GPL-2.0 */
/* --known: holds results to known lists and the register, in time that grows with their sum. */
#ifndef PMUCHECK_WAIVE_H
#define PMUCHECK_WAIVE_H

#include "base/cli.h"
#include "base/textfile.h"
#include "defects.h"

/* In place of a file, for --known. */
#define UPSTREAM "upstream"

extern const struct cli_option known_options[];

/* Reads what --known names, and shows each to @note unless that is NULL. UPSTREAM has no @file. */
void known_load(void (*note)(const struct textfile *file));
bool known_has_upstream(void);
/*
 * Mentions the defects that fit, and turns a failure into a known one if all its offenders are
 * waived: by a list, by UPSTREAM, or, with @allows_expected, as expected of this series of Linux.
 */
void known_apply(struct result *result, bool allows_expected);
/* Undoes the waiving. */
void known_revoke(struct result *result);
/* Describes the entries that waive nothing. @is_partial: other results may exist than these. */
struct strings known_stale(const struct results *results, bool is_partial);

#endif
