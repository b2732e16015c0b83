// SPDX-License-Identifier: GPL-2.0
/* One flat TAP document from all the suites. */
#include "run.h"

#include <stdlib.h>
#include <string.h>

#include "drivers/index.h"
#include "engine/access.h"
#include "engine/filter.h"
#include "engine/options.h"
#include "engine/source.h"
#include "engine/stop.h"
#include "engine/turn.h"
#include "engine/worker.h"
#include "formats/commit.h"
#include "formats/formats.h"
#include "formats/outputs.h"
#include "formats/profile.h"
#include "model/snapshot.h"
#include "pages/summary.h"
#include "qualify.h"
#include "results/tap.h"
#include "resume.h"
#include "waivers.h"

/* A suite needs time to end a stuck worker and undo its changes, before we give up on it. */
#define SUITE_GRACE_MS (3 * WORKER_GRACE_MS + 1000)

static bool color, embed_snapshot;
static const char *profile_path;

static json_t *profile, *passed_over;

static const struct cli_option run_options[] = {
	{ "color", NULL, "colour the results", .flag = &color },
	{ "profile", "FILE", "fail on a lost PMU, event or result, or a new skip",
	  .value = &profile_path },
	{ "embed-snapshot", NULL, "put the machine into the output, for diff, profile and report",
	  .flag = &embed_snapshot },
	{ 0 },
};

const struct cli_option *const run_option_tables[] = {
	source_options, filter_options, check_options, pace_options,
	driver_options, known_options,	run_options,   summary_options,
	resume_options, output_options, NULL
};

/* Returns whether the run needs the whole machine, whatever --only says. */
static bool open_files(struct facts *files)
{
	struct strings inputs = { 0 };
	struct textfile file;
	bool has_outputs;

	for_each(path, known_options->values->items, known_options->values->count)
		strings_add(&inputs, *path);
	strings_add(&inputs, profile_path);
	strings_add(&inputs, options.snapshot);
	strings_add(&inputs, resume_journal());
	has_outputs = outputs_begin(&inputs);
	free(inputs.items);
	waivers_load();
	if (profile_path) {
		textfile_load(&file, profile_path);
		facts_add_file(files, PROFILE_FACT, &file);
		profile = profile_parse(&file);
		free(file.data);
	}
	return has_outputs || profile || embed_snapshot;
}

static void run_suite(struct suite_program *suite, const struct plan *plan, struct results *results)
{
	struct relay relay = {
		.who = "the suite",
		.plan = &suite->lines,
		.timeout_ms = timeout_ms() + SUITE_GRACE_MS,
		.grace_ms = SUITE_GRACE_MS,
		.adjust = waivers_apply,
		.results = results,
	};
	struct result lost;
	char *cause;

	resume_replay(&relay);
	if (relay.done == suite->lines.count)
		return;
	if (suite->failure) {
		relay_abandon(&relay, VERDICT_ERROR, suite->failure);
		return;
	}
	/* An interrupted run has one error, for the result that was due; the rest is skipped. */
	if (stop_cause() && results_count(results, VERDICT_ERROR)) {
		relay_abandon(&relay, VERDICT_SKIP, stop_cause());
		return;
	}
	suite_start(suite, &plan->arguments, relay.done);
	cause = relay_child(&relay, &suite->child);
	if (!cause)
		return;
	lost = result_new(suite->lines.items[relay.done], VERDICT_ERROR, cause);
	relay_deliver(&relay, &lost);
	relay_abandon(&relay, stop_cause() ? VERDICT_SKIP : VERDICT_ERROR, cause);
	free(cause);
}

static void hold_to_profile(const struct plan *plan, struct record *record)
{
	struct relay relay = { .plan = &plan->own,
			       .adjust = waivers_apply,
			       .results = &record->results };

	for_each(name, plan->own.items, plan->own.count) {
		struct result result = qualify_judge(profile, *name, record, passed_over);

		relay_deliver(&relay, &result);
	}
}

static void describe_run(struct record *record, const struct facts *files, int argc, char **argv)
{
	struct facts *facts = &record->facts;

	facts_add(facts, "pmucheck-version", PMUCHECK_VERSION);
	facts_add(facts, COMMIT_FACT, pmucheck_commit);
	facts_describe(facts, record->machine);
	facts_add(facts, "assumed-release", options.assume_release);
	if (is_live(record->machine))
		facts_describe_occasion(facts, argc, argv);
	facts_describe_options(facts);
	if (options.only.count || options.skip.count)
		facts_add(facts, FILTER_FACT, options.only.count ? "--only" : "--skip");
	facts_add(facts, PROFILE_FACT, facts_get(files, PROFILE_FACT));
	waivers_begin(record);
}

static void describe_access(struct record *record)
{
	struct strings planned = { 0 };

	for_each_suite(suite)
		for_each(name, suite->lines.items, suite->lines.count)
			strings_add(&planned, *name);
	facts_add(&record->facts, NO_ACCESS_FACT, why_no_access(record->machine, &planned));
	free(planned.items);
}

static void note_left_out(struct record *record)
{
	for_each_suite(suite) {
		char *why = why_left_out(suite);

		if (why)
			strings_add(&record->left_out, xasprintf("%s: %s", suite->name, why));
		free(why);
	}
}

static void print_head(const struct record *record)
{
	tap_begin(record->planned, color);
	for_each_fact(fact, &record->facts)
		tap_comment("%s: %s", fact->key, fact->value);
	for_each(suite, record->left_out.items, record->left_out.count)
		tap_comment("left out: %s", *suite);
	/* Before any rule, so that it survives a panic. */
	if (embed_snapshot)
		snapshot_embed(&record->machine->capture, stdout);
}

static void print_summary(const struct record *record)
{
	const char *no_core_pmu = facts_get(&record->facts, NO_CORE_PMU_FACT);
	size_t upstream = count_upstream(&record->results);

	tap_totals(&record->results);
	tap_summary(&record->results);
	for_each(entry, record->stale.items, record->stale.count)
		tap_comment("Stale %s", *entry);
	if (upstream)
		tap_comment(UPSTREAM_HINT, upstream);
	if (no_core_pmu)
		tap_comment("There is no core PMU: %s", no_core_pmu);
	for_each_result(result, &record->results) {
		if (result->verdict != VERDICT_FAIL)
			continue;
		if (after_prefix(result->name, "profile."))
			tap_comment("Next: `pmucheck explain %s`", result->name);
		else
			tap_comment(
				"Next: `pmucheck explain %s`; add `--only %s` to repeat it alone",
				result->name, result->name);
		break;
	}
	tap_verdict(&record->results);
	tap_flush();
}

const struct record *run_checks(int argc, char **argv, bool may_be_empty)
{
	static struct machine machine;
	static struct record record = { .machine = &machine };
	static struct plan plan;
	static struct facts files;
	bool whole;

	whole = open_files(&files);
	take_turn();
	load_machine(&machine, whole);
	describe_run(&record, &files, argc, argv);
	stop_watch();
	options.one_at_a_time |= is_resumable();
	plan.may_be_empty = may_be_empty;
	qualify_plan(profile, &plan.own, &plan.required);
	plan_make(&plan, &machine);
	describe_access(&record);
	resume_load(&record.facts, !wants_summary);
	passed_over = resume_fit(&plan);
	if (!plan.total && report_reading())
		exit(EXIT_FAILED);
	record.planned = plan.total;
	note_left_out(&record);
	if (wants_summary)
		summary_follow(plan.total);
	else
		print_head(&record);
	for_each_suite(suite) {
		run_suite(suite, &plan, &record.results);
		suite_dismiss(suite);
	}
	hold_to_profile(&plan, &record);
	resume_carry_over(&record.results);
	results_note_denial(&record.results, facts_get(&record.facts, NO_ACCESS_FACT));
	waivers_end(&record);
	(wants_summary ? summary_write : print_summary)(&record);
	fflush(stdout);
	outputs_write(&record, NULL);
	return &record;
}
