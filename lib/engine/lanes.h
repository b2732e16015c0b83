/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs the turns of a check side by side, in a process for each lane. The result is what the same
 * turns would give one after the other: entries come in their order, and a turn that ends the check
 * takes the later ones with it.
 */
#ifndef PMUCHECK_LANES_H
#define PMUCHECK_LANES_H

#include "ledger.h"

struct turns {
	size_t count;
	const int *lanes; /* of each turn: from 0, without gaps. Those of a lane never overlap. */
	void (*take)(size_t turn, const void *context);
	const void *context;
};

/* Returns false if a turn has ended the check, which the caller must then do too. */
bool lanes_run(const struct turns *turns);
/* In a turn: waits until each other lane has made this call as often, or has finished. */
void lanes_meet(void);

/* For check.c alone. */
void lanes_report_to(struct ledger *ledger);
unsigned int lanes_turn(void);
void lanes_end_check(void);
/* Gives the ledger the steps of the first turn that failed or is stuck. Safe in a handler. */
void lanes_keep_steps(void);

#endif
