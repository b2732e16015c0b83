// SPDX-License-Identifier: GPL-2.0
/* pmucheck profile. */
#include "formats/profile.h"
#include "base/cli.h"
#include "commands.h"
#include "run/waivers.h"

static void require_good_run(const struct record *record)
{
	for_each_result(result, &record->results)
		if (is_failure(result->verdict))
			die("%s: a profile needs a good run, but %s is %s", record->path,
			    result->name,
			    result->verdict == VERDICT_FAIL ?
				    "a failure; fix it, or waive it with --known" :
				    "an error");
	if (record->results.denial)
		die("%s: a profile needs a good run, but this one could open no event: %s",
		    record->path, record->results.denial);
	if (!has_checked(record))
		die("%s: a profile needs a good run, but this one checked nothing", record->path);
	if (record_is_partial(record))
		die("%s: a profile needs a whole run, but --only, --skip or --after left results "
		    "out; run again without, and delete the lines that a board need not meet",
		    record->path);
	if (!record->machine)
		fprintf(stderr, "pmucheck: the profile requires no event of this log: %s\n",
			why_no_machine(record));
}

int command_profile(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { known_options, NULL };
	static struct record record;
	static struct strings paths;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck profile RESULT [options]\n\n"
		"Prints what a board like this one must have and pass, for `pmucheck run\n"
		"--profile`. RESULT is a good run: a --json file or a console log.",
		tables);
	if (paths.count != 1)
		die("profile takes one RESULT: a --json file or a console log");
	waivers_load();
	record_read(&record, paths.items[0]);
	waivers_judge_again(&record);
	require_good_run(&record);
	profile_write(&record);
	return EXIT_PASSED;
}
