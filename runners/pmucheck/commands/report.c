// SPDX-License-Identifier: GPL-2.0
/* pmucheck report: from stored results to a page, or to another format. */
#include <stdlib.h>

#include "commands.h"
#include "formats/outputs.h"
#include "formats/siblings.h"
#include "pages/summary.h"
#include "run/waivers.h"

static void report_board(const char *path)
{
	static struct record record;

	record_read(&record, path);
	waivers_judge_again(&record);
	if (wants_summary)
		summary_write(&record);
	fflush(stdout);
	outputs_write(&record, NULL);
}

static void report_fleet(const struct strings *paths)
{
	static struct fleet fleet;

	if (wants_summary)
		die("--summary takes one RESULT; --html, --json and --junit show a fleet");
	for_each(path, paths->items, paths->count) {
		struct record record;

		record_read_board(&record, *path);
		waivers_judge_again(&record);
		fleet_add(&fleet, &record);
		record_free(&record);
	}
	compare_siblings(&fleet);
	fleet_finish(&fleet);
	outputs_write(NULL, &fleet);
}

int command_report(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { known_options, summary_options,
							   output_options, NULL };
	static struct strings paths, inputs;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck report RESULT... --html FILE\n\n"
		"Makes a page for one board, or a matrix for a fleet. A RESULT is a --json\n"
		"file or a console log; its file name is the board's name. Lists given to\n"
		"--known replace those of the runs.\n"
		"Exit status: 0 written, whatever the verdicts; 2 bad usage or input.",
		tables);
	if (!paths.count)
		die("report needs a RESULT: a --json file or a console log");
	waivers_load(&inputs);
	for_each(path, paths.items, paths.count)
		strings_add(&inputs, *path);
	if (!outputs_check(&inputs) && !wants_summary)
		die("report needs --html FILE, --json FILE, --junit FILE or --summary");
	if (paths.count == 1)
		report_board(paths.items[0]);
	else
		report_fleet(&paths);
	return EXIT_PASSED;
}
