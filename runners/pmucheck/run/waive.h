/* SPDX-License-Identifier: GPL-2.0 */
/* Holds results to known lists, in time that grows with their sum. */
#ifndef PMUCHECK_WAIVE_H
#define PMUCHECK_WAIVE_H

#include "formats/known.h"
#include "results/result.h"

/* Whether it is a failure whose every offender @known lists. */
bool known_waives(const struct known *known, const struct result *result);
/* Adds the reason of each entry that fits one of the result's offenders, as a note. */
void known_mention(const struct known *known, struct result *result);
/* Turns a failure into a known one, if the two lists together have every offender of it. */
void known_apply(const struct known *known, const struct known *further, struct result *result);
/* Undoes that. */
void known_revoke(struct result *result);
/* Describes the entries that waive nothing. @filtered: --only or --skip left results out. */
struct strings known_stale(const struct known *known, const struct results *results, bool filtered);

#endif
