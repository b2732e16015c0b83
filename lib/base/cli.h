/* SPDX-License-Identifier: GPL-2.0 */
/* Command-line options, described by tables that also make the help text. */
#ifndef PMUCHECK_CLI_H
#define PMUCHECK_CLI_H

#include "util.h"

/* Exactly one of flag, value and values is set. A table ends with an empty row. */
struct cli_option {
	const char *name, *argument, *help;
	bool *flag;
	const char **value;
	struct strings *values;
};

/*
 * Parses argv against a NULL-terminated list of tables, and returns the operands. Handles --help
 * by printing @usage and the options. Dies on bad usage.
 */
struct strings cli_parse(int argc, char **argv, const char *usage,
			 const struct cli_option *const *tables);
/* The same, for a command that takes no operand. */
void cli_parse_options(int argc, char **argv, const char *usage,
		       const struct cli_option *const *tables);
/* Appends, as heap strings, the words that would give @table its present settings. */
void cli_repeat(const struct cli_option *table, struct strings *words);

#endif
