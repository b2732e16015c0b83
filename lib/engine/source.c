// SPDX-License-Identifier: GPL-2.0
#include "source.h"

#include "filter.h"
#include "kernel_log.h"
#include "live_read.h"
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
	bool (*wants_events)(const char *) = whole ? NULL : filter_may_select_pmu;

	if (options.snapshot && options.sysroot)
		die("--snapshot and --sysroot exclude each other");
	if (options.snapshot)
		snapshot_read(&machine->capture, options.snapshot);
	else if (options.sysroot)
		sysroot_read(&machine->capture, options.sysroot, wants_events, NULL);
	else
		read_live_system(&machine->capture, wants_events);
	machine_build(machine, options.emulated);
}

int report_reading(void)
{
	struct result result = result_new("", VERDICT_PASS, NULL);
	int code;

	kernel_log_judge(&result);
	code = result.cause ? EXIT_FAILED : EXIT_PASSED;
	if (result.cause)
		fprintf(stderr, "pmucheck: %s\n", result.cause);
	result_free(&result);
	return code;
}
