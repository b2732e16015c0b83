/* SPDX-License-Identifier: GPL-2.0 */
/* What a console shows outside any result: a crash, or a suite that kselftest ran in vain. */
#ifndef PMUCHECK_INCIDENTS_H
#define PMUCHECK_INCIDENTS_H

#include "record.h"

/* Starts zeroed. */
struct incidents {
	struct result found; /* only its findings and notes are used */
	char *suite; /* which kselftest has started, and given no verdict */
	bool has_run; /* since kselftest last spoke, a run of ours has begun */
	int planned, done; /* of kselftest's own plan */
	bool ended_with_ours;
};

void incidents_add(struct incidents *incidents, unsigned int line, const struct finding *finding);
/* The same for a FINDING_CONDITION. */
void incidents_add_loss(struct incidents *incidents, unsigned int line, const char *offender,
			const char *expected, const char *seen);
/*
 * Returns whether @text, at line @number, is kselftest's. @plan is the last that no run has
 * claimed. @run_failed: the latest run has a failure, or is incomplete.
 */
bool incidents_read(struct incidents *incidents, unsigned int number, const char *text, int plan,
		    bool run_failed);
/* Gives @record those that none of its results has, as CONSOLE_RESULT, and frees them. */
void incidents_report(struct incidents *incidents, unsigned int last_line, struct record *record);

#endif
