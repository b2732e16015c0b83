// SPDX-License-Identifier: GPL-2.0
#include "batch.h"

#include <stdlib.h>
#include <string.h>

#include "base/stem.h"
#include "crew.h"
#include "kernel_log.h"
#include "options.h"
#include "sharing.h"
#include "stop.h"
#include "survey.h"

/* Further PMUs of one driver. With fewer, the gain is not worth any doubt about a crash. */
#define PMUS_FOR_BATCH 16
#define WORD_ENDS "_-0123456789"

enum standing {
	ALONE,
	READY, /* it may join a batch */
	TRIED,
};

/* One for each job of the plan. */
static struct member {
	enum standing standing;
	bool is_considered;
	struct result result; /* from the batch; it has no name if there is none */
	bool is_final;
} *members;

/* Its events do not compete for counters. */
static bool has_room_for_all(const struct pmu *pmu)
{
	return pmu->driver.kind == PMU_SOFTWARE ||
	       (!is_hardware_pmu(pmu) && has_quirk(pmu, UNLIMITED_COUNTERS));
}

static bool may_have_company(const struct job *job, const char *name)
{
	const struct rule *rule = job->rule;

	return !(rule->needs & (DISRUPTIVE | THOROUGH | REAL_HARDWARE)) && !rule->may_damage &&
	       !rule->runs_alone && !is_new_pmu(job->pmu) && !sharing_may_serve(rule, job->pmu) &&
	       runs_live(job, name);
}

/* One file may describe several drivers, whose PMUs then differ in their first word. */
static bool have_one_driver(const struct pmu *one, const struct pmu *other)
{
	size_t length = strcspn(one->name, WORD_ENDS);

	return one->driver.file == other->driver.file &&
	       length == strcspn(other->name, WORD_ENDS) &&
	       strncmp(one->name, other->name, length) == 0;
}

/* Whichever of them makes the kernel crash, the one that is due names the code at fault. */
static bool go_together(const struct job *one, const struct job *other)
{
	if (has_room_for_all(one->pmu))
		return one->pmu == other->pmu;
	return one->rule == other->rule && is_system_pmu(other->pmu) &&
	       have_one_driver(one->pmu, other->pmu);
}

/* Makes ready those from @first on that go with the job that is due, if @least do. */
static void consider(const struct relay *relay, const struct job *jobs, size_t first, size_t least)
{
	size_t *places = NULL, count = 0, model = relay->done, alike = 0;

	if (members[model].is_considered || kernel_log_has_splat())
		return;
	for (size_t i = first; i < relay->plan->count; i++) {
		if (!go_together(&jobs[model], &jobs[i]))
			continue;
		members[i].is_considered = true;
		alike++;
		if (may_have_company(&jobs[i], relay->plan->items[i]))
			*APPEND(places, count) = i;
	}
	for_each(place, places, alike < least || count < 2 ? 0 : count)
		members[*place].standing = READY;
	free(places);
}

/* Findings would name the helper's CPU, and company may use up the memory for rings. */
static bool is_final(const struct result *result, const struct pmu *pmu)
{
	if (result->verdict == VERDICT_SKIP)
		return is_system_pmu(pmu) && !result->tag.kind;
	return result->verdict == VERDICT_PASS || result->verdict == VERDICT_ERROR;
}

static void run_batch(const struct relay *relay, const struct job *jobs)
{
	size_t *places = NULL, count = 0;
	struct result *results;
	bool has_splat;

	for (size_t i = relay->done; i < relay->plan->count; i++) {
		if (members[i].standing != READY || !go_together(&jobs[relay->done], &jobs[i]))
			continue;
		members[i].standing = TRIED;
		*APPEND(places, count) = i;
		if (i != relay->done)
			announce_beside(relay->plan->items[i], relay->supervised);
	}
	announce_rule(relay->plan->items[relay->done], relay->supervised);
	results = crew_try(relay, jobs, places, count);
	/* Each is then tried alone, so that a splat which comes again is pinned on its rule. */
	has_splat = kernel_log_has_splat();
	for (size_t i = 0; i < count; i++) {
		struct member *member = &members[places[i]];

		member->result = results[i];
		member->is_final = results[i].name && is_final(&results[i], jobs[places[i]].pmu) &&
				   (!has_splat || results[i].verdict == VERDICT_ERROR);
	}
	free(results);
	free(places);
}

/* Why company may spoil a try though the kernel is sound; or NULL. */
static const char *excuse_for_company(const struct pmu *pmu)
{
	/* Unknown hardware may share counters between its PMUs. */
	if (!has_room_for_all(pmu))
		return "it did worse while the driver's other PMUs were in use";
	/* The kernel patches itself for these PMUs' events, maybe as another CPU runs that code. */
	if (pmu->machine->identity.emulated)
		return "it did worse beside other rules, where QEMU can miss a change to the "
		       "kernel's code";
	return NULL;
}

/* A race need not come twice. */
static struct result choose(struct result beside, struct result alone, const struct pmu *pmu)
{
	bool is_worse = beside.nr_findings && !is_failure(alone.verdict) &&
			(!alone.nr_findings || is_failure(beside.verdict));
	const char *excuse = excuse_for_company(pmu);

	if (is_worse && !excuse) {
		result_note(&beside, "this was seen beside other rules, and not in a try alone");
		result_free(&alone);
		return beside;
	}
	if (is_worse)
		result_note(&alone, "%s", excuse);
	result_free(&beside);
	return alone;
}

/*
 * Instances that share counters spoil each other's surveys, and then skip. So either is believed
 * only if the instance before gave the same, and that goes back to one that ran alone.
 */
static void doubt_what_differs(const struct relay *relay, const struct job *jobs)
{
	const struct job *job = &jobs[relay->done], *before = job;
	struct member *member = &members[relay->done];
	struct survey *survey = survey_of(job->pmu);
	bool has_like;

	while (before > jobs && (--before)->rule != job->rule)
		continue;
	has_like = before != job && before->rule == job->rule &&
		   have_one_stem(before->pmu->name, job->pmu->name);
	if (member->result.verdict == VERDICT_SKIP)
		member->is_final &=
			has_like && relay->results->items[before - jobs].verdict == VERDICT_SKIP;
	if (survey->had_company && member->result.verdict != VERDICT_ERROR &&
	    !(has_like && surveys_agree(before->pmu, job->pmu))) {
		survey->has_begun = survey->runs = survey->has_moving_event = false;
		survey->moving_event = (struct encoding){ 0 };
		member->is_final = false;
	}
	survey->had_company = false;
}

static bool may_start_batch(void)
{
	return !options.one_at_a_time && crew_has_room() && !stop_cause() &&
	       !kernel_log_has_splat();
}

void run_in_batch(struct relay *relay, const struct job *jobs)
{
	size_t due = relay->done;
	const struct job *job = &jobs[due];
	struct result result;

	members = members ?: allocated(calloc(relay->plan->count, sizeof(*members)));
	kernel_log_watch();
	if (has_room_for_all(job->pmu))
		consider(relay, jobs, due, 0);
	if (members[due].standing == READY && may_start_batch())
		run_batch(relay, jobs);
	if (members[due].standing == TRIED && is_system_pmu(job->pmu))
		doubt_what_differs(relay, jobs);
	result = members[due].result;
	if (members[due].is_final)
		sharing_offer(job->rule, job->pmu, &result);
	else
		result = choose(result, check_alone(relay, job), job->pmu);
	/* The first of a driver's PMUs goes alone, since a crash is most likely there. */
	if (is_system_pmu(job->pmu) && !is_failure(result.verdict))
		consider(relay, jobs, due + 1, PMUS_FOR_BATCH);
	relay_deliver(relay, &result);
}
