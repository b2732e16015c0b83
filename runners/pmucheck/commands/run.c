// SPDX-License-Identifier: GPL-2.0
/* pmucheck run. */
#include "run/run.h"
#include "commands.h"
#include "engine/stop.h"

int command_run(int argc, char **argv)
{
	cli_parse_options(
		argc, argv,
		"Usage: pmucheck run [options]\n\n"
		"Runs the suites that this machine needs, and prints TAP, or with --summary, "
		"words.\n"
		"Exit status: 0 passed, 1 failed, 2 bad usage or input, 4 nothing checked.",
		run_option_tables);
	return stop_exit_code(results_exit_code(&run_checks(argc, argv, false)->results));
}
