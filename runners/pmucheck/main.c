// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "commands/commands.h"

static const struct command {
	const char *name, *does;
	int (*run)(int argc, char **argv);
} commands[] = {
	{ "run", "check this machine, or a capture of one, and print TAP or a summary",
	  command_run },
	{ "platform", "show what was detected, and which suites will run", command_platform },
	{ "list", "list the rules", command_list },
	{ "explain", "give a result's reason, source and usual fix", command_explain },
	{ "repro", "print a C program that shows a failure without pmucheck", command_repro },
	{ "snapshot", "print the machine as one text file", command_snapshot },
	{ "profile", "print what a board like this must have and pass", command_profile },
	{ "diff", "compare two runs, and fail on a regression", command_diff },
	{ "match", "find the signs of defects in a run, for a program", command_match },
	{ "report", "make a web page for one board, or a fleet", command_report },
	{ "bisect", "check one rule, for `git bisect run`", command_bisect },
};

static void print_usage(FILE *out)
{
	fputs("Usage: pmucheck COMMAND [options]\n\n"
	      "Checks that the kernel keeps its promises about this machine's PMUs.\n\n"
	      "Commands:\n",
	      out);
	for_each(command, commands, COUNT_OF(commands))
		fprintf(out, "  %-10s%s\n", command->name, command->does);
	fputs("\n`pmucheck COMMAND --help` lists a command's options; --version gives the "
	      "version.\n",
	      out);
}

static int dispatch(int argc, char **argv)
{
	const char *word = argv[0];

	for_each(command, commands, COUNT_OF(commands))
		if (strcmp(word, command->name) == 0)
			return command->run(argc, argv);
	if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
		print_usage(stdout);
	else if (strcmp(word, "--version") == 0)
		puts("pmucheck " PMUCHECK_VERSION);
	else
		die("unknown command %s; see pmucheck --help", word);
	return EXIT_PASSED;
}

int main(int argc, char **argv)
{
	int code;

	reserve_standard_descriptors();
	if (argc < 2) {
		fputs("pmucheck: a command is missing\n", stderr);
		print_usage(stderr);
		return EXIT_USAGE;
	}
	code = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write to standard output: %s", strerror(errno));
	return code;
}
