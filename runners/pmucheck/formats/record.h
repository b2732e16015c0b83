/* SPDX-License-Identifier: GPL-2.0 */
/* All that one run found: what a RESULT file holds, and all that a report may know. */
#ifndef PMUCHECK_RECORD_H
#define PMUCHECK_RECORD_H

#include "base/textfile.h"
#include "facts.h"
#include "results/result.h"
#include "table.h"

/* The error that stands for the results which a log promises and does not have. */
#define COMPLETE_RESULT "run.system.complete"
/* The error for what a console shows between results: a crash, or a suite that did not run. */
#define CONSOLE_RESULT "run.system.console"

struct record {
	const char *path; /* NULL for the run in progress */
	struct facts facts;
	struct strings left_out, stale; /* suites that were not needed; needless waivers */
	size_t planned;
	struct results results;
	json_t *index; /* from a result's name to its place */
	struct machine *machine; /* NULL for a log without a whole snapshot */
	bool had_snapshot; /* whole or not */
};

/* Reads a --json file or a console log. Dies if it is neither, or is malformed. */
void record_read(struct record *record, const char *path);

enum board_file { HAS_RUN, HAS_NO_RUN, IS_UNREADABLE };

/* The same, but it only complains: a file without a readable run is a board that failed. */
enum board_file record_read_board(struct record *record, const char *path);
/* The same for text in memory, which it changes but does not keep. */
void record_parse(struct record *record, struct textfile *file);
/* Builds the machine from a snapshot, and takes over @text, a heap string. */
void record_take_snapshot(struct record *record, char *text);
/* Adds the error COMPLETE_RESULT, unless it is there. */
void record_add_loss(struct record *record, struct tag cause);
/* Does so if fewer results @arrived than were planned. @holder is "log" or "file". */
void record_expect_plan(struct record *record, size_t arrived, const char *holder);
void record_free(struct record *record);

const struct result *record_find(struct record *record, const char *name);
/* The labels of the PMUs of its machine, or else of its results, as the keys of a new object. */
json_t *record_pmus(const struct record *record, bool by_machine);
/* For a record with no machine: a clause that says why. */
const char *why_no_machine(const struct record *record);
/* Whether --only, --skip or --after left results out. */
bool record_is_partial(const struct record *record);
/* Whether it is one of the two results that the reader of a log adds. */
bool is_about_log(const struct result *result);
/* False if the run opened no event, or all its results are skips. */
bool has_checked(const struct record *record);
/* "pass", "fail" or "nothing checked". */
const char *record_verdict(const struct record *record);

#endif
