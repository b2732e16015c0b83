// SPDX-License-Identifier: GPL-2.0
#include "batch.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/shared_memory.h"
#include "base/stem.h"
#include "kernel_log.h"
#include "options.h"
#include "results/tap.h"
#include "results/tap_parse.h"
#include "sharing.h"
#include "splat_report.h"
#include "stop.h"
#include "survey.h"

/* The owner of a system PMU serves all their calls, so more would gain little. */
#define MAX_HELPERS 16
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

struct batch {
	const struct relay *relay;
	const struct job *jobs;
	size_t *places, count;
	size_t *next; /* of the places, in memory that the helpers share */
};

static int own_cpu = -1;

int batch_cpu(void)
{
	return own_cpu;
}

void need_to_be_alone(void)
{
	if (own_cpu >= 0)
		rule_skip_for((struct tag){ TAG_UNMET_NEED, "alone", "needs to run alone" });
}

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

static NORETURN void help(const struct batch *batch, int cpu)
{
	struct relay relay = *batch->relay;
	size_t taken;

	own_cpu = cpu;
	relay.supervised = true;
	stop_watch();
	while ((taken = __atomic_fetch_add(batch->next, 1, __ATOMIC_RELAXED)) < batch->count &&
	       !stop_cause()) {
		struct survey *survey;
		struct result result;

		relay.done = batch->places[taken];
		survey = survey_of(batch->jobs[relay.done].pmu);
		survey->had_company |= !survey->has_begun;
		splat_sign_task(taken);
		if (try_first(&relay, &batch->jobs[relay.done], &result) && !stop_cause())
			tap_result(&result);
		result_free(&result);
	}
	tap_flush();
	_exit(EXIT_PASSED);
}

/* Findings would name the helper's CPU, and company may use up the memory for rings. */
static bool is_final(const struct result *result, const struct pmu *pmu)
{
	if (result->verdict == VERDICT_SKIP)
		return is_system_pmu(pmu) && !result->tag.kind;
	return result->verdict == VERDICT_PASS || result->verdict == VERDICT_ERROR;
}

static void keep(const struct batch *batch, struct result *result)
{
	for_each(place, batch->places, batch->count) {
		if (strcmp(batch->relay->plan->items[*place], result->name) != 0)
			continue;
		members[*place].result = *result;
		members[*place].is_final = is_final(result, batch->jobs[*place].pmu);
		return;
	}
	result_free(result);
}

static void hear_out(const struct batch *batch, struct child *helper)
{
	const struct relay *relay = batch->relay;
	int grace_ms = 2 * relay->grace_ms;
	struct tap_parser parser = { 0 };
	enum child_event event;
	struct result result;
	const char *line;

	while ((event = child_read_line(helper, deadline_after(relay->timeout_ms + grace_ms),
					&line)) == CHILD_LINE) {
		if (strcmp(line, PROGRESS_LINE) == 0) {
			relay_progress(relay);
		} else if (tap_parse_line(&parser, line, &result)) {
			keep(batch, &result);
			relay_progress(relay);
		}
	}
	tap_parser_free(&parser);
	child_end(helper, event == CHILD_CLOSED, grace_ms);
}

static void try_side_by_side(struct batch *batch, const cpu_set_t *cpus)
{
	struct child helpers[MAX_HELPERS];
	size_t count = 0;

	batch->next = shared_memory(sizeof(*batch->next));
	for (int cpu = 0; cpu < CPU_SETSIZE && count < batch->count && count < MAX_HELPERS; cpu++) {
		if (!CPU_ISSET(cpu, cpus))
			continue;
		if (child_fork(&helpers[count]))
			help(batch, cpu);
		count += helpers[count].pid > 0;
	}
	for_each(helper, helpers, count)
		hear_out(batch, helper);
	munmap(batch->next, sizeof(*batch->next));
}

static void run_batch(const struct relay *relay, const struct job *jobs, const cpu_set_t *cpus)
{
	struct batch batch = { relay, jobs, NULL, 0, NULL };

	for (size_t i = relay->done; i < relay->plan->count; i++) {
		if (members[i].standing != READY || !go_together(&jobs[relay->done], &jobs[i]))
			continue;
		members[i].standing = TRIED;
		*APPEND(batch.places, batch.count) = i;
		if (i != relay->done)
			announce_beside(relay->plan->items[i], relay->supervised);
	}
	announce_rule(relay->plan->items[relay->done], relay->supervised);
	try_side_by_side(&batch, cpus);
	/* Each is then tried alone, so that a splat which comes again is pinned on its rule. */
	for_each(place, batch.places, kernel_log_has_splat() ? batch.count : 0)
		members[*place].is_final &= members[*place].result.verdict == VERDICT_ERROR;
	free(batch.places);
}

/* A race need not come twice. But unknown hardware may share counters between its PMUs. */
static struct result choose(struct result beside, struct result alone, const struct pmu *pmu)
{
	bool is_worse = beside.nr_findings && !is_failure(alone.verdict) &&
			(!alone.nr_findings || is_failure(beside.verdict));

	if (is_worse && has_room_for_all(pmu)) {
		result_note(&beside, "this was seen beside other rules, and not in a try alone");
		result_free(&alone);
		return beside;
	}
	if (is_worse)
		result_note(&alone, "it did worse while the driver's other PMUs were in use");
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

static bool may_start_batch(cpu_set_t *cpus)
{
	return !options.one_at_a_time && !sched_getaffinity(0, sizeof(*cpus), cpus) &&
	       CPU_COUNT(cpus) > 1 && !stop_cause() && !kernel_log_has_splat();
}

void run_in_batch(struct relay *relay, const struct job *jobs)
{
	size_t due = relay->done;
	const struct job *job = &jobs[due];
	struct result result;
	cpu_set_t cpus;

	members = members ?: allocated(calloc(relay->plan->count, sizeof(*members)));
	kernel_log_watch();
	if (has_room_for_all(job->pmu))
		consider(relay, jobs, due, 0);
	if (members[due].standing == READY && may_start_batch(&cpus))
		run_batch(relay, jobs, &cpus);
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
