// SPDX-License-Identifier: GPL-2.0
#include "crew.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/shared_memory.h"
#include "results/tap.h"
#include "results/tap_parse.h"
#include "splat_report.h"
#include "stop.h"
#include "survey.h"

/* Beside the suite. The owner of a system PMU serves all their calls, so more would gain little. */
#define MAX_HELPERS 15

struct crew {
	const struct relay *relay;
	const struct job *jobs;
	const size_t *places;
	struct result *results;
	size_t count;
	size_t *next; /* of the places, in memory that the helpers share */
};

static int own_cpu = -1;

int crew_cpu(void)
{
	return own_cpu;
}

void need_to_be_alone(void)
{
	if (own_cpu >= 0)
		rule_skip_for((struct tag){ TAG_UNMET_NEED, "alone", "needs to run alone" });
}

static cpu_set_t usable_cpus(void)
{
	cpu_set_t cpus = { 0 };

	sched_getaffinity(0, sizeof(cpus), &cpus);
	return cpus;
}

bool crew_has_room(void)
{
	cpu_set_t cpus = usable_cpus();

	return CPU_COUNT(&cpus) > 1;
}

/* Returns false once no try is left. Else *@taken is its number, and it may have a @result. */
static bool try_next(const struct crew *crew, struct relay *relay, size_t *taken,
		     struct result *result)
{
	struct survey *survey;

	*taken = __atomic_fetch_add(crew->next, 1, __ATOMIC_RELAXED);
	if (*taken >= crew->count || stop_cause())
		return false;
	relay->done = crew->places[*taken];
	survey = survey_of(crew->jobs[relay->done].pmu);
	survey->had_company |= !survey->has_begun;
	splat_sign_task(*taken);
	if (!try_first(relay, &crew->jobs[relay->done], result) || stop_cause()) {
		result_free(result);
		*result = (struct result){ 0 };
	}
	return true;
}

static NORETURN void help(const struct crew *crew, int cpu)
{
	struct relay relay = *crew->relay;
	struct result result;
	size_t taken;

	own_cpu = cpu;
	relay.supervised = true;
	stop_watch();
	while (try_next(crew, &relay, &taken, &result)) {
		if (result.name)
			tap_result(&result);
		result_free(&result);
	}
	tap_flush();
	_exit(EXIT_PASSED);
}

/* That saves a process, which costs as much as most rules. */
static void join_in(const struct crew *crew, int cpu)
{
	struct relay relay = *crew->relay;
	struct result result;
	char own_name[16] = "";
	size_t taken;

	prctl(PR_GET_NAME, own_name);
	own_cpu = cpu;
	while (try_next(crew, &relay, &taken, &result)) {
		crew->results[taken] = result;
		relay_progress(&relay);
	}
	own_cpu = -1;
	prctl(PR_SET_NAME, own_name);
}

/* A helper takes its places in order, so the search goes on from the last one that it took. */
static void keep(const struct crew *crew, size_t *taken, struct result *result)
{
	while (*taken < crew->count &&
	       strcmp(crew->relay->plan->items[crew->places[*taken]], result->name) != 0)
		++*taken;
	if (*taken < crew->count)
		crew->results[(*taken)++] = *result;
	else
		result_free(result);
}

static void hear_out(const struct crew *crew, struct child *helper)
{
	const struct relay *relay = crew->relay;
	int grace_ms = 2 * relay->grace_ms;
	struct tap_parser parser = { 0 };
	enum child_event event;
	struct result result;
	const char *line;
	size_t taken = 0;

	while ((event = child_read_line(helper, deadline_after(relay->timeout_ms + grace_ms),
					&line)) == CHILD_LINE) {
		if (strcmp(line, PROGRESS_LINE) == 0) {
			relay_progress(relay);
		} else if (tap_parse_line(&parser, line, &result)) {
			keep(crew, &taken, &result);
			relay_progress(relay);
		}
	}
	tap_parser_free(&parser);
	child_end(helper, event == CHILD_CLOSED, grace_ms);
}

struct result *crew_try(const struct relay *relay, const struct job *jobs, const size_t *places,
			size_t count)
{
	struct crew crew = { .relay = relay,
			     .jobs = jobs,
			     .places = places,
			     .results = allocated(calloc(count, sizeof(*crew.results))),
			     .count = count,
			     .next = shared_memory(sizeof(*crew.next)) };
	struct child helpers[MAX_HELPERS];
	cpu_set_t cpus = usable_cpus();
	size_t started = 0;
	int here = sched_getcpu();

	for (int cpu = 0; cpu < CPU_SETSIZE && started + 1 < count && started < MAX_HELPERS;
	     cpu++) {
		if (!CPU_ISSET(cpu, &cpus) || cpu == here)
			continue;
		if (child_fork(&helpers[started]))
			help(&crew, cpu);
		started += helpers[started].pid > 0;
	}
	join_in(&crew, here);
	for_each(helper, helpers, started)
		hear_out(&crew, helper);
	munmap(crew.next, sizeof(*crew.next));
	return crew.results;
}
