// SPDX-License-Identifier: GPL-2.0
#include "waivers.h"

#include <stdlib.h>

#include "engine/options.h"

static struct facts lists;
static bool expects_none;

static void note_list(const struct textfile *file)
{
	char *key =
		lists.count ? xasprintf(KNOWN_FACT "-%zu", lists.count + 1) : xstrdup(KNOWN_FACT);

	if (file)
		facts_add_file(&lists, key, file);
	else
		facts_add(&lists, key, UPSTREAM);
	free(key);
}

void waivers_load(void)
{
	known_load(note_list);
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

void waivers_apply(struct result *result)
{
	known_apply(result, !options.strict && !expects_none);
}

void waivers_end(struct record *record)
{
	strings_free(&record->stale);
	record->stale = known_stale(&record->results, record_is_partial(record));
}

void waivers_judge_again(struct record *record)
{
	bool lacks_machine = known_has_upstream() && !record->machine;

	if (!lists.count)
		return;
	if (lacks_machine && results_count(&record->results, VERDICT_FAIL))
		complain("%s: --known " UPSTREAM " can waive nothing more: %s", record->path,
			 why_no_machine(record));
	waivers_begin(record);
	for_each_result(result, &record->results) {
		/* A defect of the perf core that failed its run did so under --strict. */
		bool was_known = result->verdict == VERDICT_KNOWN;

		if (result->tag.kind != TAG_EXPECTED_DEFECT &&
		    !(lacks_machine && result->tag.kind == TAG_DEFECT))
			known_revoke(result);
		known_apply(result, was_known);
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
