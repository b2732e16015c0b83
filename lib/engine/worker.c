// SPDX-License-Identifier: GPL-2.0
#include "worker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "advice.h"
#include "changes.h"
#include "check.h"
#include "options.h"
#include "relay.h"
#include "results/tap.h"
#include "stop.h"
#include "trace_text.h"

/* A check's children may keep its output open after its death, so that is looked for too. */
#define LOOK_MS 100

static bool runs_live(const struct job *job)
{
	return job->rule->needs && !unmet_need(job->rule, job->pmu);
}

static NORETURN void work_offline(const struct job *jobs, const struct strings *names, size_t first)
{
	for (size_t i = first; i < names->count; i++) {
		const char *unmet = unmet_need(jobs[i].rule, jobs[i].pmu);
		struct result result;

		if (unmet) {
			result = result_new(names->items[i], VERDICT_SKIP, unmet);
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

	while (part.count < whole->count && !runs_live(&jobs[part.count]))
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

static enum child_event await_check(const struct relay *relay, struct child *child, char **noise)
{
	uint64_t deadline = deadline_after(relay->timeout_ms);

	for (;;) {
		uint64_t look = deadline_after(LOOK_MS);
		const char *line;
		enum child_event event =
			child_read_line(child, look < deadline ? look : deadline, &line);

		if (event == CHILD_CLOSED || event == CHILD_STOP_REQUESTED)
			return event;
		if (event == CHILD_TIMED_OUT && child_has_exited(child))
			return CHILD_CLOSED;
		if (event == CHILD_LINE && strcmp(line, PROGRESS_LINE) == 0) {
			deadline = deadline_after(relay->timeout_ms);
			if (relay->supervised)
				rule_progress();
		} else if (event == CHILD_LINE) {
			result_set_text(noise, line);
		}
		if (monotonic_ns() >= deadline)
			return CHILD_TIMED_OUT;
	}
}

/* Returns NULL, or why the check did not come to its end, as a heap string. */
static char *supervise(const struct relay *relay, const struct job *job, struct ledger *ledger)
{
	char *noise = NULL, *cause = NULL;
	enum child_event event;
	struct child child;
	int status;

	if (stop_cause())
		return xstrdup(stop_cause());
	if (child_fork(&child))
		check_live(job->rule, job->pmu, ledger);
	if (child.pid < 0)
		return xasprintf("%s cannot be started: %s; see ulimit -n and -u", relay->who,
				 strerror(errno));
	event = await_check(relay, &child, &noise);
	/* Its events are closed as it exits, which is a driver's work too. */
	status = child_end(&child, event == CHILD_CLOSED,
			   event == CHILD_CLOSED ? relay->timeout_ms : relay->patience_ms);
	if (event != CHILD_CLOSED || status || !ledger->ended)
		cause = describe_loss(relay->who, event, status, relay->timeout_ms, noise);
	free(noise);
	return cause;
}

/* In a child, because the kernel that hung the check may hang this too. */
static void restore_machine(struct result *result)
{
	struct child undoer;
	char *cause;

	if (!changes_pending())
		return;
	if (child_fork(&undoer))
		_exit(!changes_undo());
	if (undoer.pid < 0)
		changes_undo();
	else
		child_end(&undoer, true, WORKER_PATIENCE_MS);
	if (!changes_pending())
		return;
	cause = xasprintf("%s could not be restored; reboot the machine", changes_pending());
	result_make_error(result, cause);
	free(cause);
}

static bool has_vanished(const struct pmu *pmu)
{
	char *path = xasprintf(PMU_ROOT "/%s", pmu->name);
	bool vanished = pmu != &pmu->machine->whole && access(path, F_OK) && errno == ENOENT;

	free(path);
	return vanished;
}

static void run_live(struct relay *relay, const struct job *job)
{
	const char *name = relay->plan->items[relay->done];
	struct result result = result_new(name, VERDICT_PASS, NULL);
	struct ledger *ledger = ledger_new();
	char *loss;

	announce_rule(name, relay->supervised);
	loss = supervise(relay, job, ledger);
	if (!ledger_replay(ledger, &result) && !loss)
		loss = xstrdup("a part of what the check reported was lost");
	check_conclude(job->rule, ledger->has_evidence || loss, &result);
	if (loss) {
		result_make_error(&result, loss);
	} else if (result.verdict != VERDICT_PASS && !job->rule->removes_pmu &&
		   has_vanished(job->pmu)) {
		result_free(&result);
		result = result_new(name, VERDICT_ERROR,
				    "the PMU vanished from sysfs during the run; was its driver "
				    "unloaded?");
	}
	if (result.nr_findings ? is_failure(result.verdict) : loss && !stop_cause())
		trace_describe(&ledger->trace, job->pmu->machine, &result);
	advise(job->rule, job->pmu, &result);
	restore_machine(&result);
	relay_deliver(relay, &result);
	ledger_free(ledger);
	free(loss);
}

void run_jobs(const struct job *jobs, const struct strings *names, bool supervised,
	      struct results *results)
{
	struct relay relay = {
		.who = "the check",
		.plan = names,
		.timeout_ms = timeout_ms(),
		.patience_ms = WORKER_PATIENCE_MS,
		.supervised = supervised,
		.results = results,
	};

	changes_init();
	while (relay.done < names->count) {
		if (runs_live(&jobs[relay.done]))
			run_live(&relay, &jobs[relay.done]);
		else
			run_offline(&relay, jobs);
		/* An interrupted run has one error, for the result that was due. */
		if (stop_cause() && results_count(results, VERDICT_ERROR))
			relay_abandon(&relay, VERDICT_SKIP, stop_cause());
	}
}
