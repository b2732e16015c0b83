// SPDX-License-Identifier: GPL-2.0
/* pmucheck bisect: a run of one rule, with the exit codes of `git bisect run`. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "engine/filter.h"
#include "engine/options.h"
#include "engine/stop.h"
#include "results/tap.h"
#include "run/catalogue.h"
#include "run/run.h"
#include "run/waivers.h"

enum { BISECT_GOOD = 0, BISECT_BAD = 1, BISECT_UNTESTABLE = 125, BISECT_ABORT = 128 };

/* A mistyped name must not pass for an absent PMU, so it is checked against the rules. */
static char *glob_for(const char *name)
{
	const struct catalogue *catalogue = catalogue_load(true);
	const char *dot = strchr(name, '.');

	if (name[strspn(name, RESULT_NAME_BYTES "*?[]")] || strstr(name, ".."))
		die("%s is no result name; names are in lower case, as `pmucheck run` prints them",
		    name);
	for_each(rule, catalogue->rules, catalogue->count) {
		if (!names_rule(name, rule))
			continue;
		if (dot && dot == strrchr(name, '.'))
			return xasprintf("%s.*.%s", rule->suite->name, rule->id);
		return xstrdup(name);
	}
	die("no suite or rule is named %s; `pmucheck list` shows them all", name);
}

/* The PMU's part of @glob, as a heap string. */
static char *pmu_part(const char *glob)
{
	const char *dot = strchr(glob, '.');

	return dot ? allocated(strndup(dot + 1, strcspn(dot + 1, "."))) : xstrdup("*");
}

static bool has_pmu(const struct machine *machine, const char *label)
{
	for_each_pmu(pmu, machine)
		if (glob_matches(label, pmu->label))
			return true;
	return strcmp(label, machine->whole.label) == 0;
}

static int conclude(int code, const char *why)
{
	static const char *const words[] = {
		[BISECT_GOOD] = "good",
		[BISECT_BAD] = "bad",
		[BISECT_UNTESTABLE] = "untestable",
	};

	tap_comment("Bisect: %s: %s", words[code], why);
	return stop_exit_code(code);
}

int command_bisect(int argc, char **argv)
{
	static struct strings names;
	static char *glob, *label;
	const struct record *record;
	size_t named = 0, checked = 0;
	bool require_pmu;

	fatal_exit_code = BISECT_ABORT;
	names = cli_parse(argc, argv,
			  "Usage: pmucheck bisect NAME [options]\n\n"
			  "Checks one result (suite.pmu.rule), rule (suite.rule) or suite, for\n"
			  "`git bisect run`. Exit status: 0 pass or warning, 1 failure or error,\n"
			  "125 skip or absent PMU (1 under --require-pmu), 128 bad name or usage.",
			  run_option_tables);
	if (names.count != 1 || options.only.count)
		die("bisect takes one name, such as uncore.uncore_l3c_0.refuses-sampling, and no "
		    "--only");
	glob = glob_for(names.items[0]);
	label = pmu_part(glob);
	strings_add(&options.only, glob);
	/* Where a PMU is named, that is the one required, be it a core PMU or not. */
	require_pmu = options.require_pmu;
	options.require_pmu &= strcmp(label, "*") == 0 || strcmp(label, "system") == 0;
	waivers_expect_none();
	record = run_checks(argc, argv, true);
	for_each_result(result, &record->results) {
		if (is_failure(result->verdict))
			return conclude(BISECT_BAD, result->name);
		named += name_matches(glob, result->name);
		checked += name_matches(glob, result->name) && result->verdict != VERDICT_SKIP;
	}
	if (record->results.denial)
		return conclude(BISECT_UNTESTABLE, "no event could be opened");
	if (checked)
		return conclude(BISECT_GOOD, glob);
	if (named)
		return conclude(BISECT_UNTESTABLE, "it was skipped");
	if (has_pmu(record->machine, label) && strcmp(label, "*") != 0)
		return conclude(BISECT_UNTESTABLE, "the rule does not apply here");
	return conclude(require_pmu ? BISECT_BAD : BISECT_UNTESTABLE, "its PMU is absent");
}
