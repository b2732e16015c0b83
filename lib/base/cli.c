// SPDX-License-Identifier: GPL-2.0
#include "cli.h"

#include <getopt.h>
#include <stdlib.h>

#define OPERAND 1
#define FIRST_ID 256

static NORETURN void print_help(const char *usage, const struct cli_option *specs, int count)
{
	printf("%s\n\nOptions:\n", usage);
	for_each(spec, specs, count) {
		int width;

		if (!spec->help)
			continue;
		width = printf("  --%s %s", spec->name, spec->flag ? "" : spec->argument);
		printf("%*s%s\n", width < 26 ? 26 - width : 1, "", spec->help);
	}
	printf("  %-24s%s\n", "--help", "show this text");
	exit(EXIT_PASSED);
}

static void store(const struct cli_option *spec, const char *argument)
{
	if (spec->flag)
		*spec->flag = true;
	else if (spec->values)
		strings_add(spec->values, argument);
	else if (*spec->value)
		die("--%s is given twice", spec->name);
	else
		*spec->value = argument;
}

struct strings cli_parse(int argc, char **argv, const char *usage,
			 const struct cli_option *const *tables)
{
	/* Static, so that leaving for --help or bad usage is no leak to a checker. */
	static struct option *known;
	static struct cli_option *specs;
	static struct strings operands;
	int count = 0, id;

	specs = NULL;
	operands = (struct strings){ 0 };
	for (; *tables; tables++)
		for (const struct cli_option *spec = *tables; spec->name; spec++)
			*APPEND(specs, count) = *spec;
	/* --help follows them, and then an empty row. */
	known = allocated(calloc(count + 2, sizeof(*known)));
	for (int i = 0; i < count; i++)
		known[i] = (struct option){ specs[i].name, !specs[i].flag, NULL, FIRST_ID + i };
	known[count] = (struct option){ "help", no_argument, NULL, 'h' };
	while ((id = getopt_long(argc, argv, "-:h", known, NULL)) != -1) {
		if (id == 'h')
			print_help(usage, specs, count);
		else if (id == OPERAND)
			strings_add(&operands, optarg);
		else if (id >= FIRST_ID && id < FIRST_ID + count)
			store(&specs[id - FIRST_ID], optarg);
		else if (id == ':')
			die("%s needs a value; see --help", argv[optind - 1]);
		else if (optopt && optopt < FIRST_ID)
			die("unknown option -%c; see --help", optopt);
		else
			die("unknown option %s; see --help", argv[optind - 1]);
	}
	while (optind < argc)
		strings_add(&operands, argv[optind++]);
	free(known);
	free(specs);
	return operands;
}

void cli_parse_options(int argc, char **argv, const char *usage,
		       const struct cli_option *const *tables)
{
	struct strings operands = cli_parse(argc, argv, usage, tables);

	if (operands.count)
		die("unexpected argument %s; see --help", operands.items[0]);
}

void cli_repeat(const struct cli_option *table, struct strings *words)
{
	for (const struct cli_option *spec = table; spec->name; spec++) {
		if (spec->flag && *spec->flag)
			strings_add(words, xasprintf("--%s", spec->name));
		if (spec->value && *spec->value)
			strings_add(words, xasprintf("--%s=%s", spec->name, *spec->value));
		for (size_t i = 0; spec->values && i < spec->values->count; i++)
			strings_add(words,
				    xasprintf("--%s=%s", spec->name, spec->values->items[i]));
	}
}
