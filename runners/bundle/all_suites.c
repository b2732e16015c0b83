// SPDX-License-Identifier: GPL-2.0
/*
 * A bundle's suites are this one program, so that they share a single copy of
 * the C library. mk/bundle.mk renames their mains. The runner starts it under
 * a suite's name; by hand, it is `all-suites SUITE [options]`.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"

#define SUITE(name) int name##_main(int argc, char **argv);
SUITES
#undef SUITE

#define SUITE(name) { #name, "pmucheck-" #name, name##_main },
static const struct suite_entry {
	const char *name, *program;
	int (*main)(int argc, char **argv);
} suites[] = { SUITES };

int main(int argc, char **argv)
{
	for_each(suite, suites, COUNT_OF(suites))
		if (strcmp(program_invocation_short_name, suite->program) == 0)
			return suite->main(argc, argv);
	for_each(suite, suites, COUNT_OF(suites))
		if (argc > 1 && strcmp(argv[1], suite->name) == 0)
			return suite->main(argc - 1, argv + 1);
	fputs("Usage: all-suites SUITE [options]\nSuites:", stderr);
	for_each(suite, suites, COUNT_OF(suites))
		fprintf(stderr, " %s", suite->name);
	fputc('\n', stderr);
	return 2;
}
