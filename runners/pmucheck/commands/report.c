// SPDX-License-Identifier: GPL-2.0
/* pmucheck report: from stored results to a page, or to another format. */
#include <stdlib.h>
#include <unistd.h>

#include "commands.h"
#include "formats/outputs.h"
#include "formats/siblings.h"
#include "pages/summary.h"
#include "run/waivers.h"

static bool gates, any_unreadable;

static const struct cli_option report_options[] = {
	{ "gate", NULL, "exit as the run would have: 1 if a board failed, 4 if one checked nothing",
	  .flag = &gates },
	{ 0 },
};

static enum board_file read_board(struct record *record, const char *path)
{
	enum board_file file = record_read_board(record, path);

	any_unreadable |= file == IS_UNREADABLE;
	waivers_judge_again(record);
	return file;
}

static int report_board(const char *path)
{
	static struct record record;
	bool has_run = read_board(&record, path) == HAS_RUN;

	if (wants_summary && (has_run || gates))
		summary_write(&record);
	fflush(stdout);
	outputs_write(&record, NULL);
	if (gates)
		return results_exit_code(&record.results);
	return has_run ? EXIT_PASSED : EXIT_USAGE;
}

static int report_fleet(const struct strings *paths)
{
	static struct fleet fleet;

	for_each(path, paths->items, paths->count) {
		struct record record;

		read_board(&record, *path);
		fleet_add(&fleet, &record);
		record_free(&record);
	}
	compare_siblings(&fleet);
	fleet_finish(&fleet);
	outputs_write(NULL, &fleet);
	if (gates)
		return fleet_exit_code(&fleet);
	return any_unreadable ? EXIT_USAGE : EXIT_PASSED;
}

int command_report(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { known_options, summary_options,
							   output_options, report_options, NULL };
	static struct strings paths, inputs;
	int code;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck report RESULT... --html FILE\n\n"
		"Makes a page for one board, or a matrix for a fleet. A RESULT is a --json\n"
		"file or a console log; its file name is the board's name. Lists given to\n"
		"--known replace those of the runs. A board without a readable run is shown as\n"
		"failed.\n"
		"Exit status without --gate: 0 written, whatever the verdicts; 2 bad usage or\n"
		"input.",
		tables);
	if (!paths.count)
		die("report needs a RESULT: a --json file or a console log");
	if (wants_summary && paths.count > 1)
		die("--summary takes one RESULT; --html, --json and --junit show a fleet");
	for_each(path, known_options->values->items, known_options->values->count)
		strings_add(&inputs, *path);
	for_each(path, paths.items, paths.count)
		strings_add(&inputs, *path);
	if (!outputs_begin(&inputs) && !wants_summary && !gates)
		die("report needs --html FILE, --json FILE, --junit FILE, --summary or --gate");
	waivers_load();
	code = paths.count == 1 ? report_board(paths.items[0]) : report_fleet(&paths);
	/* What was read of a refused file is lost, and no leak checker need say so. */
	if (any_unreadable && !fflush(stdout))
		_exit(code);
	return code;
}
