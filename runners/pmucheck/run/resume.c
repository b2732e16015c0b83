// SPDX-License-Identifier: GPL-2.0
#include "resume.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/filter.h"

static const char *journal_path, *after;
static struct record journal;

const struct cli_option resume_options[] = {
	{ "resume", "FILE",
	  "keep the results in this log, and go on past the rule that was running",
	  .value = &journal_path },
	{ "after", "NAME", "record this result as an error, and check only what follows it",
	  .value = &after },
	{ 0 },
};

/* `--resume log >> log` on the first boot: the same command then serves every boot. */
static bool is_new_journal(void)
{
	struct stat file, out;

	return !stat(journal_path, &file) && !fstat(STDOUT_FILENO, &out) && !file.st_size &&
	       S_ISREG(file.st_mode) && file.st_dev == out.st_dev && file.st_ino == out.st_ino &&
	       (fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND);
}

/* A PMU that is gone changes the plan, but not if a filter had left its results out. */
static bool has_lost_core_pmu(const struct facts *facts)
{
	const struct result *required = record_find(&journal, CORE_PMU_RESULT);

	return required && required->verdict == VERDICT_PASS && facts_get(facts, NO_CORE_PMU_FACT);
}

void resume_load(struct facts *facts, bool prints_tap)
{
	const struct result *loss;
	const char *key;

	if (journal_path && after)
		die("--resume and --after exclude each other");
	if (journal_path && !prints_tap)
		die("--resume needs TAP for its journal; `pmucheck report --summary` sums that up");
	facts_add(facts, "after", after);
	if (!journal_path || is_new_journal())
		return;
	record_read(&journal, journal_path);
	key = differing_fact(&journal.facts, facts);
	if (key && journal.results.count == 1 && record_find(&journal, COMPLETE_RESULT) &&
	    !contradicting_fact(&journal.facts, facts))
		die("%s is cut short in its first lines, and holds no result; delete it to start "
		    "again",
		    journal_path);
	if (key)
		die("%s is the journal of another kernel or machine: its %s is \"%s\", and ours is "
		    "\"%s\"",
		    journal_path, key, facts_get(&journal.facts, key) ?: "",
		    facts_get(facts, key) ?: "");
	loss = record_find(&journal, COMPLETE_RESULT);
	if (loss && after_prefix(loss->cause ?: "", DAMAGED_LOG))
		die("%s: %s; delete it to start again", journal_path, loss->cause);
	if (has_lost_core_pmu(facts))
		die("%s is the journal of a boot with a core PMU, and now there is none: %s",
		    journal_path, facts_get(facts, NO_CORE_PMU_FACT));
	facts_add(facts, "resumed", journal_path);
}

static void check_journal(const struct plan *plan)
{
	size_t planned = record_find(&journal, COMPLETE_RESULT) != NULL;

	for_each_suite(suite)
		for_each(name, suite->lines.items, suite->lines.count)
			planned += record_find(&journal, *name) != NULL;
	for_each(name, plan->own.items, plan->own.count)
		planned += record_find(&journal, *name) != NULL;
	if (journal.planned != plan->total || planned != journal.results.count)
		die("%s is the journal of another plan (%zu results; ours has %zu): resume with "
		    "the same options and the same PMUs",
		    journal_path, journal.planned, plan->total);
}

static json_t *start_at(struct plan *plan, const char *name)
{
	json_t *passed_over = allocated(json_object());

	for_each_suite(suite) {
		struct strings *names = &suite->lines;
		size_t first = 0;

		for (; first < names->count && strcmp(names->items[first], name) != 0; first++) {
			member(passed_over, names->items[first], json_true);
			free((void *)names->items[first]);
		}
		plan->total -= first;
		names->count -= first;
		if (names->count) {
			memmove(names->items, names->items + first,
				names->count * sizeof(*names->items));
			return passed_over;
		}
	}
	die("--after %s: this run has no such result; give the name on the log's last \"# RUN\" "
	    "line",
	    name);
}

json_t *resume_fit(struct plan *plan)
{
	if (journal.path)
		check_journal(plan);
	if (!after)
		return NULL;
	*APPEND(journal.results.items, journal.results.count) =
		result_new(after, VERDICT_ERROR,
			   "an earlier run stopped while this rule was running (--after)");
	return start_at(plan, after);
}

/* What an interrupted run skipped, it never tried. */
static const struct result *finished(const char *name)
{
	const struct result *result = record_find(&journal, name);

	if (result && result->verdict == VERDICT_SKIP &&
	    after_prefix(result->cause ?: "", "the run was interrupted"))
		return NULL;
	return result;
}

void resume_replay(struct relay *relay)
{
	size_t end = relay->plan->count;

	while (end && !finished(relay->plan->items[end - 1]))
		end--;
	while (relay->done < end) {
		const char *name = relay->plan->items[relay->done];
		const struct result *old = finished(name);
		struct result result =
			old ? result_copy(old) :
			      result_new(name, VERDICT_ERROR, "the journal lost this result");

		relay_deliver(relay, &result);
	}
}
