// SPDX-License-Identifier: GPL-2.0
#include "suites.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/escape.h"
#include "engine/options.h"
#include "engine/stop.h"
#include "engine/worker.h"

#define MAX_ANSWER_LINES (100 * (size_t)MAX_PMUS)
/* A waiting suite takes a process and three descriptors, which a rule must not come to lack. */
#define AMPLE_LIMIT 512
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

/* Either of the last two arguments may be NULL. */
static void start(struct suite_program *suite, const struct strings *arguments, const char *option,
		  const char *value)
{
	struct strings argv = { 0 };
	const char *program;

	if (!child_fork(&suite->child))
		return;
	program = beside_us("pmucheck-", suite->name);
	strings_add(&argv, program);
	for_each(argument, arguments->items, arguments->count)
		strings_add(&argv, *argument);
	strings_add(&argv, option);
	strings_add(&argv, value);
	strings_add(&argv, NULL);
#ifdef ALL_SUITES
	/* In a bundle one program holds them all, and goes by the name that it is started under. */
	program = beside_us("", ALL_SUITES);
#endif
	execv(program, (char **)argv.items);
	fprintf(stderr, "%s: %s\n", program, strerror(errno));
	_exit(127);
}

bool suites_may_stand_by(void)
{
	struct rlimit files, processes;

	return !getrlimit(RLIMIT_NOFILE, &files) && files.rlim_cur >= AMPLE_LIMIT &&
	       !getrlimit(RLIMIT_NPROC, &processes) && processes.rlim_cur >= AMPLE_LIMIT;
}

void suite_dismiss(struct suite_program *suite)
{
	if (suite->stands_by)
		child_end(&suite->child, false, WORKER_GRACE_MS);
	suite->stands_by = false;
}

void suite_start(struct suite_program *suite, const struct strings *arguments, size_t first)
{
	if (suite->stands_by && !first && suite->lines.count == suite->nr_selected &&
	    write(suite->child.input[1], "", 1) == 1) {
		suite->stands_by = false;
		return;
	}
	suite_dismiss(suite);
	start(suite, arguments, first ? "--after" : NULL,
	      first ? suite->lines.items[first - 1] : NULL);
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

static void take_answer(struct suite_program *suite)
{
	struct child *child = &suite->child;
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
		suite->stands_by = suite->runs_on && strcmp(line, STANDING_BY_LINE) == 0;
		if (suite->stands_by)
			return;
		if (!suite->runs_on && !suite->lines.count && after_prefix(line, "# "))
			suite->runs_on = printable_copy(line + 2);
		else
			strings_add(&suite->lines, xstrdup(line));
	}
	status = child_end(child, event == CHILD_CLOSED, WORKER_GRACE_MS);
	if (event != CHILD_CLOSED || status || !suite->runs_on)
		record_failure(suite, event, status);
}

static int most_at_a_time(void)
{
	cpu_set_t cpus;

	if (!suites_may_stand_by() || sched_getaffinity(0, sizeof(cpus), &cpus))
		return 2;
	return CPU_COUNT(&cpus) + 1;
}

/* Starting a program is most of the cost, so the next ones start while this one answers. */
void suites_ask(struct suite_program *suites, const struct strings *arguments, const char *question)
{
	struct suite_program *end = suites + nr_suite_programs, *next = suites;
	int room = most_at_a_time();

	for_each(suite, suites, nr_suite_programs) {
		for (; next < end && room; next++) {
			if (!next->is_wanted)
				continue;
			start(next, arguments, question, NULL);
			/* Short of descriptors or processes, it waits until those before it end. */
			if (next->child.pid < 0 && next > suite)
				break;
			room--;
			if (next->child.pid < 0)
				room = 0;
		}
		if (suite->is_wanted) {
			take_answer(suite);
			room++;
		}
	}
}
