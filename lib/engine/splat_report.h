/* SPDX-License-Identifier: GPL-2.0 */
/* Picks the function and the trace out of the kernel's report of a warning or an oops. */
#ifndef PMUCHECK_SPLAT_REPORT_H
#define PMUCHECK_SPLAT_REPORT_H

#include "results/result.h"
#include "results/splat.h"

/* Starts zeroed. Of several splats, it has the trace of the first of the gravest kind. */
struct splat_report {
	enum splat splat;
	const char *phase, *witness;
	char *function;
	size_t signer; /* the number of the task that it names, from splat_sign_task(); else 0 */
	struct strings openings, frames;
	enum { REPORT_ENDED, IN_HEAD, IN_TRACE } place;
};

/* Renames this task, and so those that it starts, in a way that a splat shows. */
void splat_sign_task(size_t number);
/* Takes the log's next line. Returns whether that opens a splat. */
bool splat_report_read(struct splat_report *report, const char *message, const char *phase);
/* Takes a splat that only the file @witness shows. */
void splat_report_unseen(struct splat_report *report, enum splat splat, const char *witness,
			 const char *phase);
/* If there was a splat, makes @result an error that describes it, and empties the report. */
void splat_report_move(struct splat_report *report, struct result *result);

#endif
