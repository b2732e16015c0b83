// SPDX-License-Identifier: GPL-2.0
/* pmucheck platform: what was detected, and which suites will run. */
#include <stdlib.h>

#include "base/escape.h"
#include "commands.h"
#include "engine/source.h"
#include "formats/facts.h"
#include "run/plan.h"

static void print_pmu(const struct pmu *pmu)
{
	const char *file = pmu_file(pmu, "cpumask") ? "cpumask" : "cpus";
	char *name = printable_copy(pmu->name);

	printf("  %-24s %-8s type %d, %zu formats, %zu events", name, pmu_kind_name(pmu), pmu->type,
	       pmu->nr_formats, pmu->nr_events);
	if (pmu_file(pmu, file)) {
		printf(", %s ", file);
		put_printable(stdout, pmu_file(pmu, file));
	}
	putchar('\n');
	free(name);
}

static void print_suite(const struct suite_program *suite)
{
	char *why = why_left_out(suite);

	printf("  %-12s ", suite->name);
	if (suite->failure) {
		fputs("error: ", stdout);
		put_printable(stdout, suite->failure);
	} else if (why) {
		printf("left out: %s", why);
	} else {
		printf("runs, since it needs %s: %zu results", suite->runs_on, suite->lines.count);
	}
	putchar('\n');
	free(why);
}

int command_platform(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { source_options, NULL };
	static struct machine machine;
	static struct facts facts;
	static struct plan plan;
	int code = EXIT_PASSED;

	cli_parse_options(argc, argv,
			  "Usage: pmucheck platform [options]\n\n"
			  "Shows what was detected, which suites will run, and why.",
			  tables);
	load_machine(&machine, true);
	facts_describe(&facts, &machine);
	plan_make(&plan, &machine);
	for_each_fact(fact, &facts)
		printf("%s: %s\n", fact->key, fact->value);
	printf("\nPMUs: %zu\n", machine.nr_pmus);
	for_each_pmu(pmu, &machine)
		print_pmu(pmu);
	puts("\nSuites:");
	for_each_suite(suite) {
		print_suite(suite);
		code = suite->failure ? EXIT_FAILED : code;
	}
	return report_reading() ?: code;
}
