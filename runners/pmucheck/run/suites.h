/* SPDX-License-Identifier: GPL-2.0 */
/* The suites, known only as programs beside the runner. */
#ifndef PMUCHECK_SUITES_H
#define PMUCHECK_SUITES_H

#include "engine/child.h"

struct suite_program {
	const char *name;
	char *runs_on; /* completes "it needs ..." */
	struct strings lines; /* its answer to the last question */
	bool is_wanted; /* set by whoever asks */
	bool has_work; /* on this machine, before any filter */
	char *failure; /* why it gave no answer; else NULL */
};

#define for_each_suite(suite) for_each(suite, suite_programs, nr_suite_programs)

/* In the order in which they run. */
extern struct suite_program suite_programs[];
extern const size_t nr_suite_programs;

/* Starts the suite with @arguments. */
void suite_start(const struct suite_program *suite, const struct strings *arguments,
		 struct child *child);
/*
 * Runs each wanted one of @suites, a list like suite_programs, with @arguments and @question
 * ("--list", "--rules"), and keeps its answer.
 */
void suites_ask(struct suite_program *suites, const struct strings *arguments,
		const char *question);

#endif
