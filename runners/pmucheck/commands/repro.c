// SPDX-License-Identifier: GPL-2.0
/* pmucheck repro. */
#include "base/cli.h"
#include "commands.h"
#include "repro/program.h"

int command_repro(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { NULL };
	static struct record record;
	static struct strings words;
	const struct result *result;

	words = cli_parse(argc, argv,
			  "Usage: pmucheck repro NAME RESULT\n\n"
			  "Prints a C program that makes the calls which led to the failure NAME.\n"
			  "It needs only a C library. RESULT is a --json file or a console log.",
			  tables);
	if (words.count != 2 || !is_result_name(words.items[0]))
		die("repro takes a failure's name, suite.pmu.rule, and then the RESULT that has "
		    "it");
	record_read(&record, words.items[1]);
	result = record_find(&record, words.items[0]);
	if (!result)
		die("%s has no result named %s", record.path, words.items[0]);
	if (!is_failure(result->verdict) && result->verdict != VERDICT_KNOWN)
		die("%s: %s is a %s, so there is nothing to reproduce%s", record.path, result->name,
		    verdict_name(result->verdict),
		    result->verdict == VERDICT_WARN ? "; run with --strict to make it a failure" :
						      "");
	program_write(&record, result);
	return EXIT_PASSED;
}
