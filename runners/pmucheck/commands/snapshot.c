// SPDX-License-Identifier: GPL-2.0
/* pmucheck snapshot: the machine as one text file. */
#include "model/snapshot.h"
#include "commands.h"
#include "engine/options.h"
#include "engine/source.h"
#include "formats/record.h"

int command_snapshot(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { source_options, NULL };
	static struct machine machine;
	static struct record record = { .machine = &machine };
	static struct strings paths;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck snapshot [options | RESULT]\n\n"
		"Prints the machine as one text file, which `pmucheck run --snapshot` "
		"checks anywhere.\nGiven a --json file or a console log, prints the machine in it.",
		tables);
	if (paths.count + (options.snapshot || options.sysroot) > 1)
		die("unexpected argument %s; see --help", paths.items[paths.count - 1]);
	if (paths.count)
		record_read(&record, paths.items[0]);
	else
		load_machine(&machine, true);
	if (!record.machine)
		die("%s: %s", record.path, why_no_machine(&record));
	snapshot_write(&record.machine->capture, stdout);
	return report_reading();
}
