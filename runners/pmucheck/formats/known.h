/* SPDX-License-Identifier: GPL-2.0 */
/* The known list: failures that someone has looked at, and accepted for a reason. */
#ifndef PMUCHECK_KNOWN_H
#define PMUCHECK_KNOWN_H

#include "base/textfile.h"

struct waiver {
	char *glob, *reason;
	char *place; /* NULL for a kernel defect of our own register */
	struct strings offenders; /* none: any offender */
	const char *seen; /* if not NULL, the result must have this text */
};

struct known {
	struct waiver *items;
	size_t count;
};

#define for_each_waiver(waiver, known) for_each(waiver, (known)->items, (known)->count)

/* Adds the entries of @file, and copies what it keeps. Dies if it is malformed or ambiguous. */
void known_parse(struct known *known, struct textfile *file);
void known_free(struct known *known);

#endif
