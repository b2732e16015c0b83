/* SPDX-License-Identifier: GPL-2.0 */
/* The suites, known only as programs beside the runner. */
#ifndef PMUCHECK_SUITES_H
#define PMUCHECK_SUITES_H

#include "engine/child.h"

struct suite_program {
	const char *name;
	char *runs_on; /* completes "it needs ..." */
	struct strings lines; /* its answer to the last question */
	size_t nr_selected; /* of those lines, by the filter */
	struct child child;
	bool stands_by; /* that child has answered, and waits to run what is selected */
	bool is_wanted; /* set by whoever asks */
	bool has_work; /* on this machine, before any filter */
	char *failure; /* why it gave no answer; else NULL */
};

#define for_each_suite(suite) for_each(suite, suite_programs, nr_suite_programs)

/* In the order in which they run. */
extern struct suite_program suite_programs[];
extern const size_t nr_suite_programs;

/* Whether there are descriptors and processes enough for all suites to wait at once. */
bool suites_may_stand_by(void);
/* Has .child run the suite's .lines from number @first on. */
void suite_start(struct suite_program *suite, const struct strings *arguments, size_t first);
/* Ends the child, if it still stands by. */
void suite_dismiss(struct suite_program *suite);
/*
 * Runs each wanted one of @suites, a list like suite_programs, with @arguments and @question
 * ("--list", "--rules"), and keeps its answer.
 */
void suites_ask(struct suite_program *suites, const struct strings *arguments,
		const char *question);

#endif
