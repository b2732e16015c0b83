// SPDX-License-Identifier: GPL-2.0
#include "source.h"

#include "filter.h"
#include "model/snapshot.h"
#include "model/sysroot.h"
#include "options.h"

const struct cli_option source_options[] = {
	{ "snapshot", "FILE",
	  "read the machine from a snapshot or a pasted sysfs dump (- for stdin)",
	  .value = &options.snapshot },
	{ "sysroot", "DIR", "read the machine from a folder holding sys/",
	  .value = &options.sysroot },
	{ 0 },
};

void load_machine(struct machine *machine, bool whole)
{
	if (options.snapshot && options.sysroot)
		die("--snapshot and --sysroot exclude each other");
	if (options.snapshot)
		snapshot_read(&machine->capture, options.snapshot);
	else
		sysroot_read(&machine->capture, options.sysroot,
			     whole ? NULL : filter_may_select_pmu);
	machine_build(machine, options.emulated);
}
