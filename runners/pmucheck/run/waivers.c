// SPDX-License-Identifier: GPL-2.0
#include "waivers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/known_parse.h"
#include "engine/options.h"
#include "engine/waive.h"

static struct strings paths;
static struct known known;
static struct facts lists;
static bool waives_upstream, expects_none;

const struct cli_option known_options[] = {
	{ "known", "FILE",
	  "waive the failures that FILE lists; may be repeated. \"" UPSTREAM
	  "\" waives the known kernel defects",
	  .values = &paths },
	{ 0 },
};

static void load(const char *path, const char *key, struct strings *inputs)
{
	struct textfile file;

	if (strcmp(path, UPSTREAM) == 0 && access(path, F_OK) != 0) {
		waives_upstream = true;
		facts_add(&lists, key, UPSTREAM);
		return;
	}
	textfile_load(&file, path);
	facts_add_file(&lists, key, &file);
	known_parse(&known, &file);
	free(file.data);
	if (inputs)
		strings_add(inputs, path);
}

void waivers_load(struct strings *inputs)
{
	for (size_t i = 0; i < paths.count; i++) {
		char *key = i ? xasprintf(KNOWN_FACT "-%zu", i + 1) : xstrdup(KNOWN_FACT);

		load(paths.items[i], key, inputs);
		free(key);
	}
}

void waivers_begin(struct record *record)
{
	defects_look_up(record->machine);
	facts_drop(&record->facts, KNOWN_FACT);
	for_each_fact(fact, &lists)
		facts_add(&record->facts, fact->key, fact->value);
}

void waivers_expect_none(void)
{
	expects_none = true;
}

static void apply(struct result *result, bool may_be_expected)
{
	enum allowance unasked = may_be_expected ? ALLOW_EXPECTED : ALLOW_NONE;

	defects_mention(result);
	known_apply(&known, waives_upstream ? ALLOW_ALL : unasked, result);
}

void waivers_apply(struct result *result)
{
	apply(result, !options.strict && !expects_none);
}

void waivers_end(struct record *record)
{
	strings_free(&record->stale);
	record->stale = known_stale(&known, &record->results, record_is_partial(record));
}

void waivers_judge_again(struct record *record)
{
	bool lacks_machine = waives_upstream && !record->machine;

	if (!paths.count)
		return;
	if (lacks_machine && results_count(&record->results, VERDICT_FAIL))
		complain("%s: --known " UPSTREAM " can waive nothing more: %s", record->path,
			 why_no_machine(record));
	waivers_begin(record);
	for_each_result(result, &record->results) {
		const char *cause = result->cause ?: "";
		/* A defect of the perf core that failed its run did so under --strict. */
		bool was_known = result->verdict == VERDICT_KNOWN;

		if (!after_prefix(cause, EXPECTED_LABEL) &&
		    !(lacks_machine && after_prefix(cause, DEFECT_LABEL)))
			known_revoke(result);
		apply(result, was_known);
	}
	waivers_end(record);
}

size_t count_upstream(const struct results *results)
{
	size_t count = 0;

	for_each_result(result, results)
		count += defects_excuse(result, ALLOW_ALL);
	return count;
}
