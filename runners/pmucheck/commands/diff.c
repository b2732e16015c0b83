// SPDX-License-Identifier: GPL-2.0
/* pmucheck diff: what changed between two runs, and whether any of it is a regression. */
#include <string.h>

#include "base/cli.h"
#include "base/escape.h"
#include "commands.h"
#include "diff/differences.h"
#include "run/waivers.h"

#define FORMAT "pmucheck-diff"
#define VERSION 1

static const char *form;

static const struct cli_option diff_options[] = {
	{ "format", "FORM", "print text (the default), or json for a program", .value = &form },
	{ 0 },
};

static void print_difference(const struct difference *difference)
{
	printf("  %s", difference->kind);
	if (difference->result)
		printf(": %s", difference->result);
	if (difference->subject)
		printf(": %s", difference->subject);
	if (difference->newer)
		printf(": %s -> %s", difference->older, difference->newer);
	if (difference->detail)
		printf(": %s", difference->detail);
	putchar('\n');
}

static size_t count_of(const struct differences *differences, bool regressions)
{
	size_t count = 0;

	for_each(each, differences->items, differences->count)
		count += each->is_regression == regressions && !each->is_implied;
	return count;
}

static void print_list(const char *title, const struct differences *differences, bool regressions)
{
	printf("\n%s: %zu\n", title, count_of(differences, regressions));
	for_each(each, differences->items, differences->count)
		if (each->is_regression == regressions && !each->is_implied)
			print_difference(each);
}

static void print_run(const char *title, const struct record *record)
{
	printf("%s: ", title);
	put_printable(stdout, record->path);
	printf(": kernel %s, %zu results, %s\n", facts_get(&record->facts, "kernel") ?: "unknown",
	       record->results.count, record_verdict(record));
	if (record->results.denial)
		printf("     No event could be opened: %s.\n", record->results.denial);
	if (!record->machine)
		printf("     Events and encodings are not compared: %s.\n", why_no_machine(record));
}

static void print_caveats(const struct facts *older, const struct facts *newer)
{
	const char *was = facts_get(older, "pmucheck-version"),
		   *now = facts_get(newer, "pmucheck-version"),
		   *key = other_machine_fact(older, newer);

	if (key)
		printf("They are not from one machine (%s: %s -> %s), so new skips, and fewer "
		       "CPUs or counters, are no regressions.\n",
		       key, facts_get(older, key), facts_get(newer, key));
	if (was && now && strcmp(was, now) != 0)
		printf("They are from pmucheck %s and %s, so a changed verdict may have been "
		       "corrected in pmucheck. Take a new baseline with %s.\n",
		       was, now, now);
}

static json_t *pack_run(const struct record *record)
{
	return json_pack("{ss*ss*sIsssb}", "kernel", facts_get(&record->facts, "kernel"),
			 "pmucheck", facts_get(&record->facts, "pmucheck-version"), "results",
			 (json_int_t)record->results.count, "verdict", record_verdict(record),
			 "has_snapshot", record->machine != NULL);
}

static json_t *pack_difference(const struct difference *difference)
{
	static const char *const directions[] = {
		[DIRECTION_NONE] = "none",	 [DIRECTION_WORSE] = "worse",
		[DIRECTION_BETTER] = "better",	 [DIRECTION_UNCHECKED] = "unchecked",
		[DIRECTION_CHECKED] = "checked",
	};

	return json_pack("{sssssbss*ss*ss*ss*ss*}", "kind", difference->kind, "direction",
			 directions[difference->direction], "regression", difference->is_regression,
			 "result", difference->result, "subject", difference->subject, "old",
			 difference->older, "new", difference->newer, "detail", difference->detail);
}

static void print_json(const struct record *older, const struct record *newer,
		       const struct differences *differences, int code)
{
	static const char *const verdicts[] = {
		[EXIT_PASSED] = "pass",
		[EXIT_FAILED] = "fail",
		[EXIT_NOTHING_CHECKED] = "nothing checked",
	};
	json_t *changes = json_array(), *root;

	for_each(each, differences->items, differences->count)
		json_array_append_new(changes, allocated(pack_difference(each)));
	root = allocated(json_pack(
		"{sssisssososbso}", "format", FORMAT, "version", VERSION, "verdict", verdicts[code],
		"old", pack_run(older), "new", pack_run(newer), "same_machine",
		!other_machine_fact(&older->facts, &newer->facts), "changes", changes));
	json_dumpf(root, stdout, JSON_INDENT(1) | JSON_ENSURE_ASCII);
	putchar('\n');
	json_decref(root);
}

int command_diff(int argc, char **argv)
{
	static const struct cli_option *const tables[] = { known_options, diff_options, NULL };
	static struct record older, newer;
	static struct strings paths;
	struct differences differences;
	int code;

	paths = cli_parse(
		argc, argv,
		"Usage: pmucheck diff OLD NEW [options]\n\n"
		"Compares two runs, each a --json file or a console log.\n"
		"Exit status: 1 on a new failure or offender, a lost PMU, event or result, a\n"
		"change to a valid encoding, a scale or a unit, or, on the same machine, a new\n"
		"skip or fewer CPUs or counters; 2 on bad usage or input; 4 if NEW checked\n"
		"nothing; else 0.",
		tables);
	if (paths.count != 2)
		die("diff takes two results, OLD and NEW");
	if (form && strcmp(form, "text") != 0 && strcmp(form, "json") != 0)
		die("--format %s: expected text or json", form);
	waivers_load();
	record_read(&older, paths.items[0]);
	record_read(&newer, paths.items[1]);
	waivers_judge_again(&older);
	waivers_judge_again(&newer);
	differences = differences_between(&older, &newer);
	code = has_checked(&newer) ? EXIT_PASSED : EXIT_NOTHING_CHECKED;
	if (count_of(&differences, true))
		code = EXIT_FAILED;
	if (form && strcmp(form, "json") == 0) {
		print_json(&older, &newer, &differences, code);
	} else {
		print_run("Old", &older);
		print_run("New", &newer);
		print_caveats(&older.facts, &newer.facts);
		print_list("Regressions", &differences, true);
		print_list("Other changes", &differences, false);
	}
	differences_free(&differences);
	return code;
}
