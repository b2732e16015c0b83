// SPDX-License-Identifier: GPL-2.0
/* The command line of a suite, and its plan. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access.h"
#include "drivers/index.h"
#include "filter.h"
#include "options.h"
#include "results/tap.h"
#include "rule.h"
#include "source.h"
#include "stop.h"
#include "turn.h"
#include "waive.h"
#include "worker.h"

static bool list_results, list_rules, stands_by;
static const char *machine_fd, *after;

static const struct cli_option suite_options[] = {
	{ "after", "NAME", "start with the result that follows this one", .value = &after },
	{ "list", NULL, "print the names of the results, and check nothing",
	  .flag = &list_results },
	{ "rules", NULL, "print the rules, as lines of tab-separated fields", .flag = &list_rules },
	/* The runner's machine; it also means that the runner relays our output. */
	{ "machine-fd", "FD", NULL, .value = &machine_fd },
	/* With --list: a byte on stdin then starts the run, which saves a second start. */
	{ "stand-by", NULL, NULL, .flag = &stands_by },
	{ "surveys-fd", "FD", NULL, .value = &options.surveys_fd },
	{ 0 },
};

struct plan {
	struct job *jobs;
	size_t nr_jobs;
	struct strings names, offered;
};

static void print_needs(unsigned int needs)
{
	printf("%s%s%s%s%s%s", needs ? "a live kernel" : "only sysfs",
	       needs & KERNEL_ACCESS ? ", counting in the kernel" : "",
	       needs & CPU_WIDE_ACCESS ? ", CPU-wide events" : "",
	       needs & DISRUPTIVE ? ", --disruptive" : "", needs & THOROUGH ? ", --thorough" : "",
	       needs & REAL_HARDWARE ? ", real hardware" : "");
}

static void print_rules(const struct suite *suite)
{
	static const char *const oracles[] = {
		[BY_ARCHITECTURE] = "architecture", [BY_ABI] = "ABI", [BY_DRIVER] = "driver"
	};
	static const char *const breaches[] = {
		[WRONG_COUNT] = "a wrong count",
		[WRONG_RECORD] = "a wrong record",
		[WRONG_CPU] = "a wrong CPU",
		[WRONG_IDENTITY] = "a wrong identity",
		[SPLAT] = "a splat",
		[BROKEN_PROMISE] = "a broken promise",
		[NOT_COUNTED] = "an event not counted",
		[UNTIDY] = "only untidy",
		[UNCONFIRMED_BOUND] = "outside an unconfirmed bound",
	};

	for_each(entry, suite->rules, suite->nr_rules) {
		const struct rule *rule = entry->rule;

		if (!rule->oracle || !rule->breach)
			die("the rule %s states no oracle, or no breach", rule->id);
		printf("%s\t%s\t%s\t", rule->id, IS_MUST(rule) ? "MUST" : "SHOULD",
		       rule->whole_system ? "system" : "PMU");
		print_needs(rule->needs);
		printf("\t%s\t%s\t%s\t%s\t%s\n", rule->says, rule->source,
		       rule->fix ? rule->fix : "-", oracles[rule->oracle], breaches[rule->breach]);
	}
}

static void plan_pmu(struct plan *plan, const struct suite *suite, const struct pmu *pmu)
{
	for_each(entry, suite->rules, suite->nr_rules) {
		const struct rule *rule = entry->rule;
		char *name;

		if (rule->whole_system != (pmu == &pmu->machine->whole) ||
		    (rule->applies && !rule->applies(pmu)))
			continue;
		name = xasprintf("%s.%s.%s", suite->name, pmu->label, rule->id);
		strings_add(&plan->offered, name);
		if (after) {
			after = strcmp(name, after) == 0 ? NULL : after;
		} else if (filter_selects(name)) {
			*APPEND(plan->jobs, plan->nr_jobs) = (struct job){ rule, pmu };
			strings_add(&plan->names, name);
		}
	}
}

static void make_plan(struct plan *plan, const struct suite *suite, const struct machine *machine)
{
	plan_pmu(plan, suite, &machine->whole);
	for_each_pmu(pmu, machine)
		plan_pmu(plan, suite, pmu);
	if (after)
		die("--after %s: this suite has no such result on this machine", after);
	if (!machine_fd)
		filter_must_match(&plan->offered);
}

static void print_summary(const struct results *results)
{
	/* The list may serve every suite. */
	struct strings stale = known_stale(results, true);

	tap_kselftest_totals(results);
	tap_summary(results);
	for_each(entry, stale.items, stale.count)
		tap_comment("Stale %s", *entry);
	tap_verdict(results);
	strings_free(&stale);
}

static int run_plan(const struct plan *plan, const struct suite *suite, const char *denial)
{
	struct results results = { 0 };
	int code;

	stop_watch();
	tap_begin(plan->names.count, false);
	if (denial)
		tap_comment(NO_ACCESS_FACT ": %s", denial);
	if (!plan->offered.count)
		tap_comment("left out: %s: it needs %s", suite->name, suite->runs_on);
	run_jobs(plan->jobs, &plan->names, machine_fd, &results);
	results_note_denial(&results, denial);
	if (!machine_fd)
		print_summary(&results);
	code = !results.count && report_reading() ? EXIT_FAILED : results_exit_code(&results);
	results_free(&results);
	return stop_exit_code(code);
}

/* The runner filters for itself, so that it can tell a glob that matches nothing. */
static int answer_runner(const struct plan *plan, const struct suite *suite)
{
	char go_ahead;

	for_each(name, plan->offered.items, plan->offered.count)
		puts(*name);
	if (!stands_by || !plan->names.count)
		return EXIT_PASSED;
	puts(STANDING_BY_LINE);
	tap_flush();
	return read(STDIN_FILENO, &go_ahead, 1) == 1 ? run_plan(plan, suite, NULL) : EXIT_PASSED;
}

int suite_main(const struct suite *suite, int argc, char **argv)
{
	static const struct cli_option *const tables[] = { source_options, filter_options,
							   check_options,  pace_options,
							   driver_options, known_options,
							   suite_options,  NULL };
	static struct machine machine;
	static struct plan plan;
	char *usage = xasprintf(
		"Usage: pmucheck-%s [options]\n\n"
		"Checks the %s rules, which need %s, and prints TAP.\n"
		"Exit status: 0 passed, 1 failed, 2 bad usage or input, 4 nothing checked.",
		suite->name, suite->name, suite->runs_on);

	reserve_standard_descriptors();
	/* kselftest's runner sets this. To it, status 2 is an expected failure, and so is green. */
	if (getenv("kselftest_timeout"))
		fatal_exit_code = EXIT_FAILED;
	cli_parse_options(argc, argv, usage, tables);
	free(usage);
	validate_check_options();
	known_load(NULL);
	if (list_rules || list_results)
		printf("# %s\n", suite->runs_on);
	if (list_rules) {
		print_rules(suite);
		return EXIT_PASSED;
	}
	if (machine_fd) {
		capture_receive(&machine.capture, parse_decimal(machine_fd));
		build_machine(&machine);
	} else {
		if (!list_results)
			take_turn();
		load_machine(&machine, false);
	}
	validate_driver_options(&machine);
	make_plan(&plan, suite, &machine);
	if (list_results && machine_fd)
		return answer_runner(&plan, suite);
	if (!list_results && !machine_fd)
		filter_keep_requirement(&machine, &plan.names);
	if (!list_results)
		return run_plan(&plan, suite,
				machine_fd ? NULL : why_no_access(&machine, &plan.names));
	for_each(name, plan.names.items, plan.names.count)
		puts(*name);
	return EXIT_PASSED;
}
