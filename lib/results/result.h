/* SPDX-License-Identifier: GPL-2.0 */
/* The outcome of one rule on one PMU. All its text is printable ASCII, on the heap. */
#ifndef PMUCHECK_RESULT_H
#define PMUCHECK_RESULT_H

#include "finding.h"
#include "result_name.h"
#include "tag.h"

enum verdict {
	VERDICT_PASS,
	VERDICT_FAIL,
	VERDICT_WARN,
	VERDICT_SKIP,
	VERDICT_KNOWN,
	VERDICT_ERROR,
	NR_VERDICTS
};

struct note {
	char *text;
	struct tag tag;
};

/* The one measurement whose fall is a regression. */
#define MEASURED_COUNTERS "counters"

#define MEASUREMENT_NAME_BYTES "abcdefghijklmnopqrstuvwxyz0123456789-"

/* A number that a check saw. With no bound, @least is 0 and @most is UINT64_MAX. */
struct measurement {
	char *name; /* lower case, digits and hyphens; once in a result */
	uint64_t value, least, most;
};

enum advice { ADVICE_SOURCE, ADVICE_FIX, ADVICE_COMPONENT, ADVICE_REPRODUCE, NR_ADVICE };

/* Their keys in TAP and JSON. */
extern const char *const advice_keys[NR_ADVICE];

struct result {
	char *name;
	enum verdict verdict;
	char *says; /* the rule that was broken; else NULL */
	char *cause; /* why it is a skip, an error or a known failure; else NULL */
	struct tag tag; /* of the cause */
	struct finding *findings;
	size_t nr_findings;
	struct note *notes;
	size_t nr_notes;
	struct measurement *measurements;
	size_t nr_measurements;
	char *advice[NR_ADVICE]; /* of a failure; any may be NULL */
	struct tag reproducer; /* of .advice[ADVICE_REPRODUCE] */
	struct strings steps; /* the calls that led to it, for `pmucheck repro` */
};

struct results {
	struct result *items;
	size_t count;
	char *denial; /* why no event could be opened, if that skipped a result; else NULL */
};

/* The key of the line, at the head of a run, that says why it may open no event. */
#define NO_ACCESS_FACT "no access"

#define for_each_result(result, results) for_each(result, (results)->items, (results)->count)
#define for_each_finding(finding, result) \
	for_each(finding, (result)->findings, (result)->nr_findings)
#define for_each_note(note, result) for_each(note, (result)->notes, (result)->nr_notes)
#define for_each_measurement(measurement, result) \
	for_each(measurement, (result)->measurements, (result)->nr_measurements)

const char *verdict_name(enum verdict verdict);
/* NR_VERDICTS if @name is none. */
enum verdict verdict_named(const char *name);
bool is_failure(enum verdict verdict);

/* These copy their text, and make it printable. @cause may be NULL. */
struct result result_new(const char *name, enum verdict verdict, const char *cause);
struct result result_copy(const struct result *original);
void result_set_text(char **field, const char *text);
/* Sets the cause to the sentence for @tag. An empty tag takes the cause away. */
void result_set_cause(struct result *result, struct tag tag);
/* Keeps what the result has found, and puts @cause before any cause of an earlier error. */
void result_make_error(struct result *result, const char *cause);

/* Copies @finding, and makes the sentences that it lacks. */
struct finding *result_add(struct result *result, const struct finding *finding);
/* The same for a FINDING_CONDITION. */
void result_add_finding(struct result *result, const char *offender, const char *expected,
			const char *seen);

/* A note that is only for people. */
PRINTF_LIKE(2) struct note *result_note(struct result *result, const char *format, ...);
void result_add_note(struct result *result, struct tag tag);
/* The same, unless it has that note. */
void result_note_once(struct result *result, struct tag tag);
/* The first of that kind, or NULL. */
const struct note *result_find_note(const struct result *result, enum tag_kind kind);
void result_drop_notes(struct result *result, enum tag_kind kind);

/* Replaces an earlier measurement of that name. */
void result_measure(struct result *result, const char *name, uint64_t value, uint64_t least,
		    uint64_t most);
/* NULL if there is none of that name. */
const struct measurement *result_measurement(const struct result *result, const char *name);
/* "NAME VALUE least N most N", without the bounds that it lacks. A heap string. */
char *measurement_text(const struct measurement *measured);
bool result_has_splat(const struct result *result);
void result_free(struct result *result);

size_t results_count(const struct results *results, enum verdict verdict);
/* Sets .denial to @cause, the run's NO_ACCESS_FACT or NULL, if lack of access skipped a result. */
void results_note_denial(struct results *results, const char *cause);
int results_exit_code(const struct results *results);
/* One sentence, as a heap string. */
char *results_verdict_text(const struct results *results);
void results_free(struct results *results);

#endif
