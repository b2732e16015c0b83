// SPDX-License-Identifier: GPL-2.0
/* The program runs as root, so it gets only what the parser has understood, printed anew. */
#include "scenario.h"

#include <pmucheck_texts.h>

bool read_scenario(const struct record *record, const struct result *result,
		   struct counter *counter, struct scenario *scenario)
{
	const struct strings *lines = &result->steps;
	const char *complaint;

	if (!lines->count || !after_prefix(lines->items[0], SCENARIO_HEADING))
		return false;
	complaint = parse_heading(lines->items[0], counter);
	for (size_t i = 1; i < lines->count && !complaint; i++) {
		if (after_prefix(lines->items[i], SCENARIO_HEADING))
			break;
		complaint = parse_steps(lines->items[i], scenario);
	}
	if (!complaint &&
	    (!scenario->nr_steps || scenario->steps[scenario->nr_steps - 1].verb != DO_EXPECT))
		complaint = "it does not end with an \"expect\"";
	if (complaint)
		die("%s: %s has a malformed scenario: %s; was the log damaged?", record->path,
		    result->name, complaint);
	return true;
}

void put_scenario(const struct counter *counter, const struct scenario *scenario)
{
	fputs("static const char heading[] = \"", stdout);
	print_heading(stdout, counter);
	fputs("\";\nstatic const char steps[] =", stdout);
	for_each(step, scenario->steps, scenario->nr_steps) {
		fputs("\n\t\"", stdout);
		print_step(stdout, step);
		fputs(";\"", stdout);
	}
	puts(";\n\n/* The rest is the same in every such program: it plays the steps. */");
	puts("#define _GNU_SOURCE");
	fputs(TEXT_OF_player TEXT_OF_scenario_main, stdout);
}
