/* SPDX-License-Identifier: GPL-2.0 */
/* --known: failures that someone has looked at, and accepted for a reason. */
#ifndef PMUCHECK_KNOWN_H
#define PMUCHECK_KNOWN_H

#include "base/textfile.h"
#include "results/result.h"

struct waiver {
	char *glob, *reason, *place;
	struct strings offenders; /* none: any offender */
};

struct known {
	struct waiver *items;
	size_t count;
};

/* Adds the entries of @file, and copies what it keeps. Dies if it is malformed. */
void known_parse(struct known *known, struct textfile *file);
/* Turns a failure into a known one, if every offender of it is listed. */
void known_apply(const struct known *known, struct result *result);
/* Describes the entries that waive nothing. @filtered: --only or --skip left results out. */
struct strings known_stale(const struct known *known, const struct results *results, bool filtered);
void known_free(struct known *known);

#endif
