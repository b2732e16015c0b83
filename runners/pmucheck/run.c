// SPDX-License-Identifier: GPL-2.0
/* pmucheck run: one flat TAP document from all the suites. */
#include "run.h"

#include <stdlib.h>

#include "commands.h"
#include "facts.h"
#include "known.h"
#include "options.h"
#include "plan.h"
#include "relay.h"
#include "stop.h"
#include "tap.h"
#include "worker.h"

/* A suite needs time to end a stuck worker and undo its changes, before we give up on it. */
#define SUITE_GRACE_MS (3 * WORKER_PATIENCE_MS + 1000)

static bool color;
static struct strings known_paths;
static struct known known;

static const struct cli_option run_options[] = {
	{ "color", NULL, "colour the results", .flag = &color },
	{ "known", "FILE", "waive the failures that FILE lists; may be repeated",
	  .values = &known_paths },
	{ 0 },
};

const struct cli_option *const run_option_tables[] = { source_options, check_options, run_options,
						       NULL };

static void read_known(void)
{
	for_each(path, known_paths.items, known_paths.count) {
		struct textfile file;

		textfile_load(&file, *path);
		known_parse(&known, &file);
		free(file.data);
	}
}

static void waive(struct result *result)
{
	known_apply(&known, result);
}

static void run_suite(const struct suite_program *suite, const struct plan *plan,
		      struct results *results)
{
	struct relay relay = {
		.who = "the suite",
		.plan = &suite->lines,
		.timeout_ms = timeout_ms() + SUITE_GRACE_MS,
		.patience_ms = SUITE_GRACE_MS,
		.adjust = waive,
		.results = results,
	};
	struct result lost;
	struct child child;
	char *cause;

	if (suite->failure) {
		relay_abandon(&relay, VERDICT_ERROR, suite->failure);
		return;
	}
	/* An interrupted run has one error, for the result that was due; the rest is skipped. */
	if (stop_cause() && results_count(results, VERDICT_ERROR)) {
		relay_abandon(&relay, VERDICT_SKIP, stop_cause());
		return;
	}
	suite_start(suite, &plan->arguments, &child);
	cause = relay_child(&relay, &child);
	if (!cause)
		return;
	lost = result_new(suite->lines.items[relay.done], VERDICT_ERROR, cause);
	relay_deliver(&relay, &lost);
	relay_abandon(&relay, stop_cause() ? VERDICT_SKIP : VERDICT_ERROR, cause);
	free(cause);
}

static void print_head(const struct facts *facts)
{
	tap_comment("pmucheck-version: " PMUCHECK_VERSION);
	for_each_fact(fact, facts)
		tap_comment("%s: %s", fact->key, fact->value);
	for_each_suite(suite) {
		char *why = why_left_out(suite);

		if (why)
			tap_comment("left out: %s: %s", suite->name, why);
		free(why);
	}
}

static void print_summary(const struct facts *facts, const struct results *results)
{
	tap_summary(results);
	known_print_stale(&known, results, options.only.count || options.skip.count);
	if (facts_get(facts, NO_CORE_PMU_FACT))
		tap_comment("There is no core PMU: %s", facts_get(facts, NO_CORE_PMU_FACT));
	for_each_result(result, results) {
		if (result->verdict == VERDICT_FAIL) {
			tap_comment(
				"Next: `pmucheck explain %s`; add `--only %s` to repeat it alone",
				result->name, result->name);
			break;
		}
	}
}

const struct results *run_checks(struct machine *machine, bool may_be_empty)
{
	static struct results results;
	static struct facts facts;
	static struct plan plan;

	read_known();
	load_machine(machine, false);
	facts_describe(&facts, machine);
	stop_watch();
	plan.may_be_empty = may_be_empty;
	plan_make(&plan, machine);
	tap_begin(plan.total, color);
	print_head(&facts);
	for_each_suite(suite)
		if (suite->lines.count)
			run_suite(suite, &plan, &results);
	print_summary(&facts, &results);
	return &results;
}

int command_run(int argc, char **argv)
{
	static struct machine machine;

	cli_parse_options(
		argc, argv,
		"Usage: pmucheck run [options]\n\n"
		"Runs the suites that this machine needs, and prints TAP.\n"
		"Exit status: 0 passed, 1 failed, 2 bad usage or input, 4 nothing checked.",
		run_option_tables);
	return stop_exit_code(results_exit_code(run_checks(&machine, false)));
}
