/* SPDX-License-Identifier: GPL-2.0 */
/* --known: holds results to the known lists. */
#ifndef PMUCHECK_WAIVE_H
#define PMUCHECK_WAIVE_H

#include "formats/known.h"
#include "results/result.h"

/* Whether it is a failure that known_apply() would turn. */
bool known_waives(const struct known *known, const struct result *result);
/* Adds the reason of each entry that fits one of the result's offenders, as a note. */
void known_mention(const struct known *known, struct result *result);
/* Turns a failure into a known one, if every offender of it is listed and may be waived. */
void known_apply(const struct known *known, struct result *result);
/* Describes the entries that waive nothing. @filtered: --only or --skip left results out. */
struct strings known_stale(const struct known *known, const struct results *results, bool filtered);

#endif
