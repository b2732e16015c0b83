/* SPDX-License-Identifier: GPL-2.0 */
/* The known list: failures that someone has looked at, and accepted for a reason. */
#ifndef PMUCHECK_KNOWN_LIST_H
#define PMUCHECK_KNOWN_LIST_H

#include "base/glob_index.h"

enum waiver_detail { WAIVER_OWNER, WAIVER_TICKET, WAIVER_EXPIRES, NR_WAIVER_DETAILS };

extern const char *const waiver_keys[NR_WAIVER_DETAILS];

/* Its text is printable, and on the heap. */
struct waiver {
	char *glob, *reason;
	char *place;
	char *details[NR_WAIVER_DETAILS]; /* any may be NULL */
	size_t nr_offenders; /* none: any offender */
};

struct listed_offender {
	char *glob;
	size_t waiver;
};

/* The entry's glob, then the offender: many entries may share either. */
#define OFFENDER_KEY "%s\n%s"

/* Starts zeroed. */
struct known {
	struct waiver *items;
	size_t count;
	struct listed_offender *listed; /* in the order of their entries */
	size_t nr_listed;
	struct glob_index by_name, by_offender;
};

#define for_each_waiver(waiver, known) for_each(waiver, (known)->items, (known)->count)

/* These copy their text. An offender joins the last entry. */
struct waiver *known_add(struct known *known, const char *glob, const char *reason);
void known_add_offender(struct known *known, const char *glob);
void known_free(struct known *known);

/* It holds through its last day, in UTC, and only by a clock that is set. */
bool has_expired(const struct waiver *waiver);
/* The words between an expired waiver's name and its date. */
const char *waiver_expiry(void);
/* Its reason and details, as a heap string; NULL for NULL. */
char *waiver_text(const struct waiver *waiver);

#endif
