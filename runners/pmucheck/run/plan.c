// SPDX-License-Identifier: GPL-2.0
#include "plan.h"

#include <stdlib.h>
#include <string.h>

#include "drivers/index.h"
#include "engine/filter.h"
#include "engine/options.h"
#include "engine/survey.h"
#include "results/result.h"
#include "scenario/stored.h"

static void distrust_strange_names(struct suite_program *suite)
{
	for_each(name, suite->lines.items, suite->lines.count) {
		const char *rest = after_prefix(*name, suite->name);

		if (!rest || *rest != '.' || rest[strspn(rest, RESULT_NAME_BYTES)]) {
			suite->failure = xasprintf(
				"the suite's plan holds \"%s\", which is no result name", *name);
			strings_free(&suite->lines);
			return;
		}
	}
}

static void keep_selected(struct suite_program *suite)
{
	size_t kept = 0;

	suite->has_work = suite->lines.count || suite->failure;
	for_each(name, suite->lines.items, suite->lines.count) {
		if (filter_selects(*name))
			suite->lines.items[kept++] = *name;
		else
			free((void *)*name);
	}
	suite->lines.count = suite->nr_selected = kept;
	if (suite->failure)
		strings_add(&suite->lines, xasprintf("%s.system.starts", suite->name));
}

static void drop_skipped(struct strings *names)
{
	size_t kept = 0;

	for_each(name, names->items, names->count) {
		if (filter_skips(*name))
			free((void *)*name);
		else
			names->items[kept++] = *name;
	}
	names->count = kept;
}

void plan_make(struct plan *plan, const struct machine *machine)
{
	struct strings offered = { 0 };
	bool all_answered = true;

	validate_check_options();
	if (options.scenario)
		free(load_scenarios(options.scenario).items);
	validate_driver_options(machine);
	strings_add(
		&plan->arguments,
		xasprintf("--machine-fd=%d", capture_send(&machine->capture, capture_channel())));
	strings_add(&plan->arguments, xasprintf("--surveys-fd=%d", surveys_channel()));
	cli_repeat(check_options, &plan->arguments);
	cli_repeat(pace_options, &plan->arguments);
	cli_repeat(driver_options, &plan->arguments);
	cli_repeat(filter_options, &plan->arguments);
	for_each_suite(suite)
		suite->is_wanted = filter_may_select_suite(suite->name);
	if (suites_may_stand_by())
		strings_add(&plan->arguments, "--stand-by");
	suites_ask(suite_programs, &plan->arguments, "--list");
	for_each_suite(suite) {
		distrust_strange_names(suite);
		all_answered &= !suite->failure;
		for_each(name, suite->lines.items, suite->lines.count)
			strings_add(&offered, *name);
	}
	for_each(name, plan->own.items, plan->own.count)
		strings_add(&offered, *name);
	for_each(name, plan->required.items, plan->required.count)
		strings_add(&offered, *name);
	if (all_answered && !plan->may_be_empty)
		filter_must_match(&offered);
	for_each_suite(suite) {
		keep_selected(suite);
		plan->total += suite->lines.count;
	}
	drop_skipped(&plan->own);
	plan->total += plan->own.count;
	/* The result that --require-pmu keeps must not make a run of nothing look like a pass. */
	if (plan->total == (options.require_pmu && filter_skips(CORE_PMU_RESULT)) &&
	    options.skip.count && !plan->may_be_empty)
		die("--skip leaves no result to check");
	free(offered.items);
}

char *why_left_out(const struct suite_program *suite)
{
	return suite->runs_on && !suite->has_work ? xasprintf("it needs %s", suite->runs_on) : NULL;
}
