/* SPDX-License-Identifier: GPL-2.0 */
/* All that one run found: what a RESULT file holds, and all that a report may know. */
#ifndef PMUCHECK_RECORD_H
#define PMUCHECK_RECORD_H

#include <jansson.h>

#include "facts.h"
#include "result.h"
#include "textfile.h"

/* The error that stands for the results which a log promises and does not have. */
#define COMPLETE_RESULT "run.system.complete"

struct record {
	const char *path; /* NULL for the run in progress */
	struct facts facts;
	struct strings left_out, stale; /* suites that were not needed; needless waivers */
	size_t planned;
	struct results results;
	json_t *index; /* from a result's name to its place */
	struct machine *machine; /* NULL for a log without a snapshot */
};

enum name_part { NAME_SUITE, NAME_PMU, NAME_RULE };

/* Reads a --json file or a console log. Dies if it is neither, or is malformed. */
void record_read(struct record *record, const char *path);
/* The same for text in memory, which it changes but does not keep. */
void record_parse(struct record *record, struct textfile *file);
/* Builds the machine from a snapshot, and takes over @text, a heap string. */
void record_take_snapshot(struct record *record, char *text);
void record_free(struct record *record);

const struct result *record_find(struct record *record, const char *name);
/* The labels of its PMUs, as the keys of a new object. */
json_t *record_pmus(const struct record *record);
/* "pass", "fail" or "nothing checked". */
const char *record_verdict(const struct record *record);
/* "run", "machine" or "kernel". */
const char *fact_group(const struct fact *fact);
/* The first of the facts that identify a machine and its kernel to differ, or NULL. */
const char *differing_fact(const struct facts *a, const struct facts *b);

/* Whether @name has the form suite.pmu.rule. */
bool is_result_name(const char *name);
/* Part of such a name, valid until the next call for that part. */
const char *name_part(const char *name, enum name_part part);
/* The PMU whose results carry @label, or NULL. */
const struct pmu *find_pmu_labelled(const struct machine *machine, const char *label);

/* Jansson's objects are the runner's hash tables. Their keys keep the order of arrival. */
#define for_each_key(key, object)                                                   \
	for (const char *key = json_object_iter_key(json_object_iter(object)); key; \
	     key = json_object_iter_key(                                            \
		     json_object_iter_next(object, json_object_key_to_iter(key))))
/* The member @key of @object, which is first made with @make if it is absent. */
json_t *member(json_t *object, const char *key, json_t *(*make)(void));

#endif
