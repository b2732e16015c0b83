// SPDX-License-Identifier: GPL-2.0
#include "resume.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/filter.h"
#include "engine/options.h"
#include "engine/waive.h"

static const char *journal_path, *after;
static struct record journal;
static struct result carried; /* it has no name if there is none */

const struct cli_option resume_options[] = {
	{ "resume", "FILE",
	  "keep the results in this log, and go on past the rule that was running",
	  .value = &journal_path },
	{ "after", "NAME", "record this result as an error, and check only what follows it",
	  .value = &after },
	{ 0 },
};

const char *resume_journal(void)
{
	return journal_path;
}

bool is_resumable(void)
{
	return journal_path || after;
}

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

/* A journal of 1.1 or earlier has its options only in its command, and only if it is live. */
static void require_same_command(void)
{
	const char *command = facts_get(&journal.facts, "command");

	for (const struct cli_option *option = check_options; command && option->name; option++) {
		char *word = xasprintf(" --%s", option->name);
		bool had = strstr(command, word);

		free(word);
		if (option->flag && had != *option->flag)
			die("%s is the journal of a run %s --%s; resume with the same options, or "
			    "delete it to start again",
			    journal_path, had ? "with" : "without", option->name);
	}
}

/* The journal's results are printed under our facts, so they must be true of those. */
static void require_same_conditions(const struct facts *facts)
{
	static const char *const conditions[] = {
		"firmware",	"online",	   "kernel-cmdline", "paranoid",
		"nmi-watchdog", "assumed-release", NO_ACCESS_FACT,   OPTIONS_FACT,
	};
	bool is_older = !facts_get(&journal.facts, OPTIONS_FACT);

	if (is_older)
		require_same_command();
	for_each(key, conditions, COUNT_OF(conditions)) {
		const char *was = facts_get(&journal.facts, *key), *now = facts_get(facts, *key);

		if (strcmp(was ?: "", now ?: "") == 0 ||
		    (is_older && strcmp(*key, OPTIONS_FACT) == 0))
			continue;
		die("%s is the journal of a run under other conditions (%s: \"%s\" then, \"%s\" "
		    "now); restore them, or delete it to start again",
		    journal_path, *key, was ?: "", now ?: "");
	}
}

/* What the console showed between results. Those that the journal lost are checked again. */
static struct result incidents(void)
{
	const struct result *console = record_find(&journal, CONSOLE_RESULT);
	const struct result *loss = record_find(&journal, COMPLETE_RESULT);
	struct result result = console ? result_copy(console) : (struct result){ 0 };

	if (!loss || !loss->nr_findings)
		return result;
	if (!console)
		result = result_new(CONSOLE_RESULT, VERDICT_ERROR, loss->cause);
	for_each_finding(finding, loss)
		result_add(&result, finding);
	return result;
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
	if (loss && loss->tag.kind == TAG_DAMAGED_LOG)
		die("%s: %s; delete it to start again", journal_path, loss->cause);
	if (has_lost_core_pmu(facts))
		die("%s is the journal of a boot with a core PMU, and now there is none: %s",
		    journal_path, facts_get(facts, NO_CORE_PMU_FACT));
	require_same_conditions(facts);
	carried = incidents();
	facts_add(facts, "resumed", journal_path);
}

static void check_journal(const struct plan *plan)
{
	/* A run that was itself resumed may have planned the result that it carried over. */
	bool same_size = journal.planned == plan->total ||
			 (journal.planned == plan->total + 1 && carried.name);
	size_t planned = 0;

	for_each_result(result, &journal.results)
		planned += is_about_log(result);
	for_each_suite(suite)
		for_each(name, suite->lines.items, suite->lines.count)
			planned += record_find(&journal, *name) != NULL;
	for_each(name, plan->own.items, plan->own.count)
		planned += record_find(&journal, *name) != NULL;
	if (!same_size || planned != journal.results.count)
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
	plan->total += carried.name != NULL;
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

	if (result && result->verdict == VERDICT_SKIP && result->tag.kind == TAG_INTERRUPTED)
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

		/* The lists may have changed, and a waiver expired. */
		known_revoke(&result);
		relay_deliver(relay, &result);
	}
}

void resume_carry_over(struct results *results)
{
	struct relay relay = { .results = results };

	if (carried.name)
		relay_deliver(&relay, &carried);
}
