// SPDX-License-Identifier: GPL-2.0
#include "incidents.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A console may hold the same panic from a night of reboots. */
#define MAX_INCIDENTS 32
#define KSELFTEST "selftests: "

void incidents_add(struct incidents *incidents, unsigned int line, const struct finding *finding)
{
	if (incidents->found.nr_findings == MAX_INCIDENTS)
		return;
	result_add(&incidents->found, finding);
	result_note(&incidents->found, "see line %u of the log", line);
}

void incidents_add_loss(struct incidents *incidents, unsigned int line, const char *offender,
			const char *expected, const char *seen)
{
	incidents_add(incidents, line,
		      &(struct finding){ FINDING_CONDITION, offender, .expected = expected,
					 .seen = seen });
}

/* In "FOLDER: PROGRAM ...": the program, as a heap string, if it is ours; else NULL. */
static char *our_program(const char *text)
{
	const char *program = strstr(text, ": pmucheck");

	return program ? allocated(strndup(program + 2, strcspn(program + 2, " "))) : NULL;
}

static void end_suite(struct incidents *incidents, unsigned int line)
{
	if (incidents->suite && !incidents->has_run)
		incidents_add_loss(incidents, line, incidents->suite, "its results",
				   "kselftest started it, and nothing follows");
	result_set_text(&incidents->suite, NULL);
	incidents->has_run = false;
}

static bool read_verdict(struct incidents *incidents, unsigned int line, const char *text,
			 bool run_failed)
{
	const char *failed = after_prefix(text, "not "),
		   *rest = after_prefix(failed ?: text, "ok ");
	uint64_t number;
	char *program;

	if (!rest || !scan_digits(&rest, 10, &number) || !after_prefix(rest, " " KSELFTEST))
		return false;
	program = our_program(rest + strlen(" " KSELFTEST));
	if (program && failed && !(incidents->has_run && run_failed)) {
		incidents_add_loss(incidents, line, program, "ok, or a result that fails", text);
		incidents->has_run = true;
	}
	end_suite(incidents, line);
	incidents->done = number < INT_MAX ? (int)number : INT_MAX;
	incidents->ended_with_ours = program;
	free(program);
	return true;
}

bool incidents_read(struct incidents *incidents, unsigned int number, const char *text, int plan,
		    bool run_failed)
{
	if (!after_prefix(text, "# " KSELFTEST))
		return read_verdict(incidents, number, text, run_failed);
	/* Later plans that no run claims are those of other programs. */
	if (!incidents->done && !incidents->planned)
		incidents->planned = plan;
	end_suite(incidents, number);
	incidents->suite = our_program(text + strlen("# " KSELFTEST));
	incidents->ended_with_ours = false;
	return true;
}

static bool has_finding(const struct record *record, const struct finding *wanted)
{
	for_each_result(result, &record->results)
		for_each(finding, result->findings,
			 is_failure(result->verdict) ? result->nr_findings : 0)
			if (strcmp(finding->offender, wanted->offender) == 0 &&
			    strcmp(finding->seen, wanted->seen) == 0)
				return true;
	return false;
}

static struct result *console_result(struct record *record)
{
	if (!record_find(record, CONSOLE_RESULT))
		*APPEND(record->results.items, record->results.count) =
			result_new(CONSOLE_RESULT, VERDICT_ERROR,
				   "the console shows a crash, or the loss of a run or of CPUs");
	return (struct result *)record_find(record, CONSOLE_RESULT);
}

void incidents_report(struct incidents *incidents, unsigned int last_line, struct record *record)
{
	struct result *found = &incidents->found;

	end_suite(incidents, last_line);
	if (incidents->ended_with_ours && incidents->done < incidents->planned)
		incidents_add_loss(incidents, last_line, "kselftest",
				   "all the programs of its plan",
				   "the log ends after one of our suites");
	for_each_finding(finding, found) {
		struct result *result;

		if (has_finding(record, finding))
			continue;
		result = console_result(record);
		result_add(result, finding);
		result_note_once(
			result,
			(struct tag){ .detail = found->notes[finding - found->findings].text });
	}
	result_free(found);
}
