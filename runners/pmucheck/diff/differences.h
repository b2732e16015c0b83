/* SPDX-License-Identifier: GPL-2.0 */
/* What changed between two runs. This alone says whether a result is worse, here and in the lab. */
#ifndef PMUCHECK_DIFFERENCES_H
#define PMUCHECK_DIFFERENCES_H

#include "formats/record.h"

enum direction {
	DIRECTION_NONE,
	DIRECTION_WORSE,
	DIRECTION_BETTER,
	DIRECTION_UNCHECKED, /* a result is gone, or has become a skip */
	DIRECTION_CHECKED, /* one that was absent or a skip now has a verdict, and does not fail */
};

/* Its texts are printable. Any but .kind may be NULL. */
struct difference {
	const char *kind;
	enum direction direction;
	bool is_regression;
	bool is_implied; /* by the loss of its PMU */
	const char *result, *subject; /* the latter is an offender, a PMU, or a PMU's file */
	const char *older, *newer;
	const char *detail; /* for people */
};

struct differences {
	struct difference *items;
	size_t count;
};

struct differences differences_between(struct record *older, struct record *newer);
void differences_free(struct differences *differences);

#endif
