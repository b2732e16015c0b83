/* SPDX-License-Identifier: GPL-2.0 */
/* Holds results to known lists, in time that grows with their sum. */
#ifndef PMUCHECK_WAIVE_H
#define PMUCHECK_WAIVE_H

#include "defects.h"
#include "known_list.h"

/* Turns a failure into a known one, if @known and the allowed defects have all its offenders. */
void known_apply(const struct known *known, enum allowance allowance, struct result *result);
/* Undoes that. */
void known_revoke(struct result *result);
/* Describes the entries that waive nothing. @filtered: --only or --skip left results out. */
struct strings known_stale(const struct known *known, const struct results *results, bool filtered);

#endif
