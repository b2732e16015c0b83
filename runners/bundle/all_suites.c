// SPDX-License-Identifier: GPL-2.0
/*
 * In a bundle, each pmucheck-SUITE is a link to this one program, so that the
 * suites share a single copy of the C library. mk/bundle.mk renames their mains.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#define SUITE(name) int name##_main(int argc, char **argv);
SUITES
#undef SUITE

#define SUITE(name) { "pmucheck-" #name, name##_main },
static const struct {
	const char *program;
	int (*main)(int argc, char **argv);
} suites[] = { SUITES };

int main(int argc, char **argv)
{
	for (size_t i = 0; i < sizeof(suites) / sizeof(suites[0]); i++) {
		if (!strcmp(program_invocation_short_name, suites[i].program))
			return suites[i].main(argc, argv);
	}
	fprintf(stderr, "%s: start a suite by its own name, such as %s\n",
		program_invocation_short_name, suites[0].program);
	return 2;
}
