// SPDX-License-Identifier: GPL-2.0
#include "suites.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/escape.h"
#include "engine/options.h"
#include "engine/stop.h"
#include "engine/worker.h"

#define MAX_ANSWER_LINES (100 * (size_t)MAX_PMUS)
#define SUITE(suite_name) { .name = #suite_name },

/* The Makefile lists them. */
struct suite_program suite_programs[] = { SUITES };
const size_t nr_suite_programs = COUNT_OF(suite_programs);

/* We often run as root, so a suite comes from our own folder, never from PATH or ".". */
static char *beside_us(const char *prefix, const char *name)
{
	char self[PATH_MAX];

	/* Without /proc there is still the name that the kernel itself started us by. */
	if (!realpath("/proc/self/exe", self) &&
	    !realpath((const char *)getauxval(AT_EXECFN), self))
		die("cannot find my own folder, where the suites are: %s", strerror(errno));
	*strrchr(self, '/') = '\0';
	return xasprintf("%s/%s%s", self, prefix, name);
}

static void start(const struct suite_program *suite, const struct strings *arguments,
		  const char *question, struct child *child)
{
	struct strings argv = { 0 };
	const char *program;

	if (!child_fork(child))
		return;
	program = beside_us("pmucheck-", suite->name);
	strings_add(&argv, program);
	for_each(argument, arguments->items, arguments->count)
		strings_add(&argv, *argument);
	strings_add(&argv, question);
	strings_add(&argv, NULL);
#ifdef ALL_SUITES
	/* In a bundle one program holds them all, and goes by the name that it is started under. */
	program = beside_us("", ALL_SUITES);
#endif
	execv(program, (char **)argv.items);
	fprintf(stderr, "%s: %s\n", program, strerror(errno));
	_exit(127);
}

void suite_start(const struct suite_program *suite, const struct strings *arguments,
		 struct child *child)
{
	start(suite, arguments, NULL, child);
}

static void record_failure(struct suite_program *suite, enum child_event event, int status)
{
	const struct strings *lines = &suite->lines;
	char *ending = describe_status(status);

	if (event == CHILD_STOP_REQUESTED)
		suite->failure = xstrdup(stop_cause());
	else if (event == CHILD_LINE)
		suite->failure = xstrdup("the suite gave too many lines for a plan");
	else if (event == CHILD_TIMED_OUT)
		suite->failure = xstrdup("the suite timed out before it gave its plan");
	else
		suite->failure = xasprintf("the suite %s and gave no plan%s%s", ending,
					   lines->count ? ", saying: " : "",
					   lines->count ? lines->items[lines->count - 1] : "");
	free(ending);
	strings_free(&suite->lines);
}

static void take_answer(struct suite_program *suite, struct child *child)
{
	uint64_t deadline = deadline_after(timeout_ms() + WORKER_GRACE_MS);
	enum child_event event;
	const char *line;
	int status;

	if (child->pid < 0) {
		suite->failure = xasprintf("the suite cannot be started: %s; see ulimit -n and -u",
					   strerror(errno));
		return;
	}
	while ((event = child_read_line(child, deadline, &line)) == CHILD_LINE &&
	       suite->lines.count < MAX_ANSWER_LINES) {
		if (!suite->runs_on && !suite->lines.count && after_prefix(line, "# "))
			suite->runs_on = printable_copy(line + 2);
		else
			strings_add(&suite->lines, xstrdup(line));
	}
	status = child_end(child, event == CHILD_CLOSED, WORKER_GRACE_MS);
	if (event != CHILD_CLOSED || status || !suite->runs_on)
		record_failure(suite, event, status);
}

static struct suite_program *first_wanted(struct suite_program *suite,
					  const struct suite_program *end)
{
	while (suite < end && !suite->is_wanted)
		suite++;
	return suite;
}

/* Starting a program is most of the cost, so the next one starts while this one answers. */
void suites_ask(struct suite_program *suites, const struct strings *arguments, const char *question)
{
	struct suite_program *end = suites + nr_suite_programs, *next;
	struct child ahead = { .pid = -1 }, child;

	for (struct suite_program *suite = first_wanted(suites, end); suite < end; suite = next) {
		next = first_wanted(suite + 1, end);
		child = ahead;
		/* Short of descriptors or processes, they go one at a time. */
		if (child.pid < 0)
			start(suite, arguments, question, &child);
		if (next < end && child.pid >= 0)
			start(next, arguments, question, &ahead);
		take_answer(suite, &child);
	}
}
