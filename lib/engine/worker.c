// SPDX-License-Identifier: GPL-2.0
#include "worker.h"

#include <stdlib.h>
#include <unistd.h>

#include "batch.h"
#include "changes.h"
#include "check.h"
#include "options.h"
#include "results/tap.h"
#include "stop.h"
#include "waive.h"

static struct result skip_for(const char *name, struct tag cause)
{
	struct result result = result_new(name, VERDICT_SKIP, NULL);

	result_set_cause(&result, cause);
	return result;
}

static NORETURN void work_offline(const struct job *jobs, const struct strings *names, size_t first)
{
	for (size_t i = first; i < names->count; i++) {
		struct tag unmet = why_not_run(&jobs[i], names->items[i]);
		struct result result;

		if (unmet.kind) {
			result = skip_for(names->items[i], unmet);
		} else {
			tap_flush(); /* so that a crash costs only this result */
			result = check_offline(jobs[i].rule, jobs[i].pmu, names->items[i]);
		}
		tap_result(&result);
		result_free(&result);
	}
	tap_flush();
	_exit(EXIT_PASSED);
}

/* These may be many thousands, so one worker takes all up to the next live rule. */
static void run_offline(struct relay *relay, const struct job *jobs)
{
	const struct strings *whole = relay->plan;
	struct strings part = { whole->items, relay->done };
	struct child worker;
	char *cause;

	while (part.count < whole->count && !runs_live(&jobs[part.count], whole->items[part.count]))
		part.count++;
	if (child_fork(&worker))
		work_offline(jobs, &part, relay->done);
	relay->plan = &part;
	cause = relay_child(relay, &worker);
	relay->plan = whole;
	if (cause) {
		struct result lost = result_new(whole->items[relay->done], VERDICT_ERROR, cause);

		relay_deliver(relay, &lost);
	}
	free(cause);
}

static void run_next(struct relay *relay, const struct job *jobs)
{
	const struct job *job = &jobs[relay->done];
	const char *name = relay->plan->items[relay->done];
	struct tag unmet = why_not_run(job, name);

	if (unmet.kind && !stop_cause()) {
		struct result skip = skip_for(name, unmet);

		relay_deliver(relay, &skip);
	} else if (job->rule->needs && !unmet.kind) {
		run_in_batch(relay, jobs);
	} else {
		run_offline(relay, jobs);
	}
}

static void waive(struct result *result)
{
	known_apply(result, !options.strict);
}

void run_jobs(const struct job *jobs, const struct strings *names, bool supervised,
	      struct results *results)
{
	struct relay relay = {
		.who = "the check",
		.plan = names,
		.timeout_ms = timeout_ms(),
		.grace_ms = WORKER_GRACE_MS,
		.supervised = supervised,
		.adjust = supervised ? NULL : waive,
		.results = results,
	};

	changes_init();
	defects_look_up(names->count ? jobs->pmu->machine : NULL);
	while (relay.done < names->count) {
		run_next(&relay, jobs);
		/* An interrupted run has one error, for the result that was due. */
		if (stop_cause() && results_count(results, VERDICT_ERROR))
			relay_abandon(&relay, VERDICT_SKIP, stop_cause());
	}
}
