// SPDX-License-Identifier: GPL-2.0
#include "source.h"

#include <string.h>

#include "drivers/index.h"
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

static void assume_release(struct identity *identity, const char *text)
{
	const char *cursor = text;
	int release = scan_release(&cursor);

	if (!release || (*cursor && !strchr(".-", *cursor)))
		die("--assume-release %s: expected a release of Linux, such as 6.12", text);
	if (release < identity->version)
		die("--assume-release %s: the kernel is newer, %s, and must have all that its own "
		    "release has",
		    text, identity->release);
	identity->version = release;
}

void build_machine(struct machine *machine)
{
	machine_build(machine, options.emulated, look_up_driver);
	if (options.assume_release)
		assume_release(&machine->identity, options.assume_release);
}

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
	build_machine(machine);
}

int report_reading(void)
{
	struct result result = result_new("", VERDICT_PASS, NULL);
	int code;

	kernel_log_judge(&result, true);
	code = result.cause ? EXIT_FAILED : EXIT_PASSED;
	if (result.cause)
		fprintf(stderr, "pmucheck: %s\n", result.cause);
	result_free(&result);
	return code;
}
