/* SPDX-License-Identifier: GPL-2.0 */
/* The options that the runner and every suite have in common. */
#ifndef PMUCHECK_OPTIONS_H
#define PMUCHECK_OPTIONS_H

#include "cli.h"
#include "machine.h"

struct options {
	const char *snapshot, *sysroot;
	struct strings only, skip, pmceid;
	bool disruptive, emulated, require_pmu, strict;
	const char *timeout;
};

extern struct options options;
/* Where the machine comes from; what the runner passes on to a suite. */
extern const struct cli_option source_options[], check_options[];

/* Reads the machine that the options name. Unless @whole, leaves out what --only has no use for. */
void load_machine(struct machine *machine, bool whole);
/* Dies if an option's value is malformed or does not fit @machine. */
void validate_options(const struct machine *machine);
/* How long one rule may take. */
int timeout_ms(void);
/* The registers that --pmceid gives for @pmu, if it does. */
bool pmceid_option(const struct pmu *pmu, uint64_t pmceid[2]);

#endif
