/* SPDX-License-Identifier: GPL-2.0 */
/* Where the machine comes from: the running system, --snapshot or --sysroot. */
#ifndef PMUCHECK_SOURCE_H
#define PMUCHECK_SOURCE_H

#include "base/cli.h"
#include "model/machine.h"

extern const struct cli_option source_options[];

/* Reads the machine that the options name. Unless @whole, leaves out what --only has no use for. */
void load_machine(struct machine *machine, bool whole);
/* For a command without results: prints any splat or hang so far, and returns the exit code. */
int report_reading(void);
/* machine_build(), with what the options say of the machine. */
void build_machine(struct machine *machine);

#endif
