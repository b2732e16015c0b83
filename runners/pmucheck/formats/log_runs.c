// SPDX-License-Identifier: GPL-2.0
#include "log_runs.h"

#include <stdlib.h>
#include <string.h>

#include "results/splat.h"

#define for_each_run(run, runs) for_each(run, (runs)->items, (runs)->count)

static void run_free(struct run *run)
{
	record_free(&run->record);
	free(run->damage);
	free(run->running);
	free(run->crash);
	free(run->snapshot);
	*run = (struct run){ 0 };
}

size_t run_failures(const struct run *run)
{
	return results_count(&run->record.results, VERDICT_FAIL) +
	       results_count(&run->record.results, VERDICT_ERROR);
}

bool run_is_complete(const struct run *run)
{
	return run->record.results.count >= run->record.planned;
}

void run_put(struct run *run, struct result *result)
{
	struct result *twin = (struct result *)record_find(&run->record, result->name);

	if (!twin) {
		*APPEND(run->record.results.items, run->record.results.count) = *result;
	} else if (is_failure(result->verdict) && !is_failure(twin->verdict)) {
		result_free(twin);
		*twin = *result;
	} else {
		result_free(result);
	}
}

static bool is_resumed(const struct run *run)
{
	return facts_get(&run->record.facts, "resumed");
}

static bool has_nameless_failure(const struct run *run)
{
	return run->tells_of_failure && !run_failures(run);
}

static bool is_among(struct runs *runs, const struct run *run, const struct result *result)
{
	for_each_run(earlier, runs) {
		const struct result *twin = record_find(&earlier->record, result->name);

		if (twin && twin->verdict == result->verdict &&
		    !contradicting_fact(&earlier->record.facts, &run->record.facts))
			return true;
	}
	return false;
}

/* Lines that were doubled, or a resumed run that was cut while it repeated the earlier results. */
static bool only_repeats(struct runs *runs, const struct run *run)
{
	bool may_repeat = run->headless ? !run->record.facts.count :
					  runs->count && is_resumed(run) && !run->summed_up;

	if (!may_repeat || run->running || has_nameless_failure(run))
		return false;
	for_each_result(result, &run->record.results)
		if (!is_among(runs, run, result))
			return false;
	return run->headless || !contradicting_fact(&runs->items->record.facts, &run->record.facts);
}

static bool replaces(struct run *later, const struct run *earlier)
{
	/* Otherwise it may be the start of one run and the end of another. */
	bool is_whole = earlier->summed_up && run_is_complete(earlier) && !earlier->damage;
	bool overlaps = is_resumed(later) && !earlier->record.results.count;

	if (later->headless)
		return false;
	if (contradicting_fact(&earlier->record.facts, &later->record.facts))
		return true;
	for_each_result(result, &earlier->record.results) {
		if (record_find(&later->record, result->name))
			overlaps = true;
		else if (!is_whole && is_failure(result->verdict))
			return false;
	}
	return overlaps && (is_resumed(later) || !has_nameless_failure(earlier));
}

/* A later run may take its verdicts back, but not that the kernel crashed, or the board hung. */
static void keep_incidents(struct run *replaced, struct incidents *incidents)
{
	for_each_result(result, &replaced->record.results)
		for_each_finding(finding, result)
			if (result->verdict == VERDICT_ERROR &&
			    (is_about_log(result) ||
			     (finding->kind == FINDING_SPLAT &&
			      splat_opened_by(finding->seen) > SPLAT_WARNING)))
				incidents_add(incidents, replaced->first_line, finding);
	if (replaced->running && !record_find(&replaced->record, replaced->running))
		incidents_add_loss(incidents, replaced->first_line, replaced->running, "its result",
				   "an earlier run stops while this rule was running");
}

void runs_add(struct runs *runs, struct run *run, struct incidents *incidents, const char *path)
{
	size_t kept = 0;

	if (only_repeats(runs, run)) {
		run_free(run);
		return;
	}
	if (!run->damage && run_is_complete(run) && has_nameless_failure(run))
		run->damage = xstrdup("it tells of a failure, and has no result that fails");
	for_each_run(earlier, runs) {
		if (!replaces(run, earlier)) {
			runs->items[kept++] = *earlier;
			continue;
		}
		if (!is_resumed(run)) {
			fprintf(stderr, "pmucheck: %s:%u: this run replaces the one at line %u\n",
				path, run->first_line, earlier->first_line);
			keep_incidents(earlier, incidents);
		} else if (!run->snapshot && earlier->snapshot &&
			   !contradicting_fact(&earlier->record.facts, &run->record.facts)) {
			run->snapshot = xstrdup(earlier->snapshot);
		}
		run_free(earlier);
	}
	runs->count = kept;
	*APPEND(runs->items, runs->count) = *run;
	*run = (struct run){ 0 };
}

/* @result is the error that the crash explains. */
static void blame_crash(struct result *result, const char *crash)
{
	char *cause;

	if (!crash)
		return;
	cause = xasprintf("kernel %s: %s", splat_name(splat_opened_by(crash)) ?: "crash",
			  result->cause ?: "the run stopped here");
	result_set_text(&result->cause, cause);
	result_add(result, &(struct finding){ FINDING_SPLAT, KERNEL_LOG, .expected = "no crash",
					      .seen = crash });
	free(cause);
}

static void add_running_rule(struct run *run)
{
	struct result result;

	/* With no crash, an announcement after its result is a line that was doubled. */
	if (!run->running || (record_find(&run->record, run->running) && !run->crash))
		return;
	result = result_new(run->running, VERDICT_ERROR,
			    run->crash ? "the log stops while this rule was running" :
					 "the log stops while this rule was running: the kernel "
					 "crashed or hung, or the run was killed");
	blame_crash(&result, run->crash);
	if (run->company)
		result_note(&result,
			    "the %zu rules on the \"# BESIDE\" lines before it were running too; "
			    "--one-at-a-time tells which is at fault",
			    run->company);
	run_put(run, &result);
}

static void append_run(struct run *sum, struct run *later)
{
	struct record *record = &sum->record;
	const char *after = facts_get(&later->record.facts, "after");
	size_t total = record->results.count + later->record.planned;

	/* With --after, the later plan is the rest of the earlier one. */
	if (!after) {
		add_running_rule(sum);
		record->planned += later->record.planned;
	} else if (total > record->planned) {
		record->planned = total;
	}
	results_note_denial(&later->record.results,
			    facts_get(&later->record.facts, NO_ACCESS_FACT));
	if (later->record.results.denial) {
		facts_drop(&record->facts, NO_ACCESS_FACT);
		facts_add(&record->facts, NO_ACCESS_FACT, later->record.results.denial);
	}
	for_each_result(result, &later->record.results)
		run_put(sum, result);
	later->record.results.count = 0;
	if (after && sum->running && record_find(record, sum->running))
		blame_crash((struct result *)record_find(record, sum->running), sum->crash);
	result_set_text(&sum->running, later->running);
	sum->company = later->company;
	result_set_text(&sum->crash, later->crash);
	if (!sum->damage)
		result_set_text(&sum->damage, later->damage);
	if (!sum->snapshot && later->snapshot)
		sum->snapshot = xstrdup(later->snapshot);
}

static void add_losses(struct run *run)
{
	struct record *record = &run->record;
	size_t arrived = record->results.count;

	add_running_rule(run);
	if (run->damage) {
		record_add_loss(record, (struct tag){ TAG_DAMAGED_LOG, .detail = run->damage });
		return;
	}
	record_expect_plan(record, arrived, "log");
	if (arrived < record->planned && !run->running)
		blame_crash((struct result *)record_find(record, COMPLETE_RESULT), run->crash);
}

/* The sum has the facts of its first run, which would hide this. */
static void compare_cpus(const struct run *sum, const struct run *later,
			 struct incidents *incidents)
{
	int had = facts_cpus(&sum->record.facts), has = facts_cpus(&later->record.facts);
	char expected[48];

	snprintf(expected, sizeof(expected), "%d, as in the first run", had);
	if (has && has < had)
		incidents_add(incidents, later->first_line,
			      &(struct finding){ FINDING_NUMBER, "online CPUs",
						 .expected = expected, .value = has, .least = had,
						 .most = UINT64_MAX });
}

bool runs_sum(struct runs *runs, struct record *record, struct incidents *incidents,
	      const char *path)
{
	struct run *sum = NULL;

	for_each_run(run, runs)
		if (!sum && !run->headless)
			sum = run;
	if (sum) {
		for_each(run, runs->items, runs->count) {
			if (run == sum)
				continue;
			compare_cpus(sum, run, incidents);
			append_run(sum, run);
		}
		add_losses(sum);
		*record = sum->record;
		record->path = path;
		if (sum->snapshot)
			record_take_snapshot(record, sum->snapshot);
		sum->record = (struct record){ 0 };
		sum->snapshot = NULL;
	}
	for_each_run(run, runs)
		run_free(run);
	free(runs->items);
	return sum;
}
