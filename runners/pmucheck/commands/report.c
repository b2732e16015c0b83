// SPDX-License-Identifier: GPL-2.0
/* pmucheck report: from stored results to a page, or to another format. */
#include <stdlib.h>

#include "commands.h"
#include "formats/outputs.h"

int command_report(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { output_options, NULL };
	static struct record *records;
	static struct strings paths;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck report RESULT... --html FILE\n\n"
		"Makes a page for one board, or a matrix for a fleet. A RESULT is a --json\n"
		"file or a console log; its file name is the board's name.\n"
		"Exit status: 0 written, whatever the verdicts; 2 bad usage or input.",
		tables);
	if (!paths.count)
		die("report needs a RESULT: a --json file or a console log");
	if (!outputs_check(&paths, paths.count))
		die("report needs --html FILE, --json FILE or --junit FILE");
	records = allocated(calloc(paths.count, sizeof(*records)));
	for (size_t i = 0; i < paths.count; i++)
		record_read(&records[i], paths.items[i]);
	outputs_write(records, paths.count);
	return EXIT_PASSED;
}
