/* SPDX-License-Identifier: GPL-2.0 */
/* What a check reports, in memory that all its processes and threads share. */
#ifndef PMUCHECK_LEDGER_H
#define PMUCHECK_LEDGER_H

#include "results/result.h"
#include "trace.h"

enum entry_kind {
	ENTRY_FAILURE = 1,
	ENTRY_WARNING,
	ENTRY_SKIP,
	ENTRY_NOTE,
	ENTRY_NOTE_ONCE,
	ENTRY_MEASUREMENT,
	ENTRY_LEAST, /* a measurement that only a lower one replaces */
	ENTRY_UNTIL_WRONG, /* one that is not replaced once it is out of its bounds */
	ENTRY_STEP
};

struct entry {
	enum entry_kind kind;
	unsigned int turn; /* see lanes.h */
	struct finding finding; /* of a failure or a warning */
	struct tag tag; /* of a skip, a note or a step */
	struct measurement measurement;
};

struct ledger {
	bool has_evidence;
	bool ended; /* the check came to its end, and did not merely exit */
	unsigned int last_turn; /* 0 unless a turn has ended the check */
	size_t used;
	struct trace trace;
	uint64_t entries[];
};

struct ledger *ledger_new(void);
void ledger_free(struct ledger *ledger);
void ledger_add(struct ledger *ledger, const struct entry *entry);
/* Voids the entries of the turns after @turn. */
void ledger_end_at(struct ledger *ledger, unsigned int turn);
bool ledger_keeps(const struct ledger *ledger, unsigned int turn);
/*
 * Applies each entry to @result, in the order of their turns. Returns false if some did not fit, or
 * were left half written.
 */
bool ledger_replay(const struct ledger *ledger, struct result *result);
void entry_apply(const struct entry *entry, struct result *result);

#endif
