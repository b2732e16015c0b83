// SPDX-License-Identifier: GPL-2.0
#include "live_rule.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "advice.h"
#include "changes.h"
#include "check.h"
#include "kernel_log.h"
#include "needs.h"
#include "sharing.h"
#include "stop.h"
#include "survey.h"
#include "trace_text.h"
#include "waive.h"

/* A check's children may keep its output open after its death, so that is looked for too. */
#define POLL_MS 100
#define TRIES 3

void (*surveyor)(const struct pmu *pmu);
static bool lacks_process; /* the last try could not be started */

static const char *name_due(const struct relay *relay)
{
	return relay->plan->items[relay->done];
}

struct tag why_not_run(const struct job *job, const char *name)
{
	struct tag unmet = unmet_need(job->rule, job->pmu);

	return unmet.kind ? unmet : known_crash(name);
}

bool runs_live(const struct job *job, const char *name)
{
	return job->rule->needs && !why_not_run(job, name).kind;
}

static enum child_event await_check(const struct relay *relay, struct child *child, char **noise)
{
	uint64_t deadline = deadline_after(relay->timeout_ms);

	for (;;) {
		uint64_t next_poll = deadline_after(POLL_MS);
		const char *line;
		enum child_event event =
			child_read_line(child, next_poll < deadline ? next_poll : deadline, &line);

		if (event == CHILD_CLOSED || event == CHILD_STOP_REQUESTED)
			return event;
		if (event == CHILD_TIMED_OUT && child_has_exited(child))
			return CHILD_CLOSED;
		if (event == CHILD_LINE && strcmp(line, PROGRESS_LINE) == 0) {
			deadline = deadline_after(relay->timeout_ms);
			relay_progress(relay);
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
		check_live(job->rule, job->pmu, name_due(relay), ledger);
	lacks_process = child.pid < 0;
	if (child.pid < 0)
		return xasprintf("%s cannot be started: %s; see ulimit -n and -u", relay->who,
				 strerror(errno));
	event = await_check(relay, &child, &noise);
	/* Its events are closed as it exits, which is a driver's work too. */
	status = child_end(&child, event == CHILD_CLOSED,
			   event == CHILD_CLOSED ? relay->timeout_ms : relay->grace_ms);
	if (event != CHILD_CLOSED || status || !ledger->ended)
		cause = describe_loss(relay->who, event, status, relay->timeout_ms, noise);
	free(noise);
	return cause;
}

/* In a child, because the kernel that hung the check may hang this too. */
static void restore_machine(const struct relay *relay, struct result *result)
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
		child_end(&undoer, true, relay->grace_ms);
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

static struct result try_once(const struct relay *relay, const struct job *job)
{
	struct result result = result_new(name_due(relay), VERDICT_PASS, NULL);
	struct ledger *ledger = ledger_new();
	char *loss = supervise(relay, job, ledger);

	if (!ledger_replay(ledger, &result) && !loss)
		loss = xstrdup("a part of what the check reported was lost");
	check_conclude(job->rule, ledger->has_evidence || loss, &result);
	if (loss) {
		result_make_error(&result, loss);
	} else if (result.verdict != VERDICT_PASS && !job->rule->removes_pmu &&
		   has_vanished(job->pmu)) {
		result_free(&result);
		result = result_new(name_due(relay), VERDICT_ERROR,
				    "the PMU vanished from sysfs during the run; was its driver "
				    "unloaded?");
	}
	if (!result.steps.count &&
	    (result.nr_findings ? is_failure(result.verdict) : loss && !stop_cause()))
		trace_describe(&ledger->trace, job->pmu->machine, &result);
	advise(job->rule, job->pmu, &result);
	restore_machine(relay, &result);
	ledger_free(ledger);
	free(loss);
	return result;
}

static void survey_pmu(const struct pmu *pmu)
{
	evidence(true); /* it judges nothing, and so owes no evidence */
	surveyor(pmu);
}

/* Returns false if the survey hung or crashed, which is then the @result of the rule. */
static bool ensure_survey(const struct relay *relay, const struct pmu *pmu, struct result *result)
{
	static const struct rule rule = { .needs = LIVE_KERNEL, .check = survey_pmu };
	struct survey *survey = survey_of(pmu);

	if (survey->has_begun || !is_hardware_pmu(pmu))
		return true;
	survey->has_begun = true;
	*result = try_once(relay, &(struct job){ &rule, pmu });
	if (result->verdict == VERDICT_ERROR) {
		survey->has_begun = !lacks_process;
		result_note(result, "it happened as the PMU was surveyed");
		return false;
	}
	result_free(result);
	relay_progress(relay);
	return true;
}

/* Whether a failure is steady tells a defect from a race. Either way, it stands. */
static void try_again(const struct relay *relay, const struct job *job, struct result *result)
{
	int tries = 1, failures = 1;
	struct note *note;
	char number[16];

	while (tries < TRIES && result->verdict == VERDICT_FAIL && !kernel_log_has_splat()) {
		struct result again;

		relay_progress(relay);
		again = try_once(relay, job);
		tries++;
		failures += is_failure(again.verdict);
		if (again.verdict == VERDICT_ERROR)
			result_make_error(result, again.cause);
		result_free(&again);
	}
	if (tries == 1)
		return;
	result_measure(result, "failed-tries", failures, 0, UINT64_MAX);
	note = result_note(result, "it failed %d of %d tries, each in a new process", failures,
			   tries);
	snprintf(number, sizeof(number), "%d", tries);
	tag_set(&note->tag, TAG_TRIES, number);
}

static bool takes_share(const struct relay *relay, const struct job *job, struct result *result)
{
	return !stop_cause() && sharing_take(job->rule, job->pmu, name_due(relay), result);
}

bool try_first(const struct relay *relay, const struct job *job, struct result *result)
{
	if (ensure_survey(relay, job->pmu, result))
		*result = try_once(relay, job);
	return !lacks_process;
}

struct result check_alone(const struct relay *relay, const struct job *job)
{
	struct result result;

	if (takes_share(relay, job, &result))
		return result;
	announce_rule(name_due(relay), relay->supervised);
	/* Only its survey shows whether a PMU is like another. */
	if (!ensure_survey(relay, job->pmu, &result) || takes_share(relay, job, &result))
		return result;
	result = try_once(relay, job);
	if (!job->rule->may_damage)
		try_again(relay, job, &result);
	/* A splat will turn it into an error. */
	if (job->rule->is_shared && !kernel_log_has_splat())
		sharing_offer(job->rule, job->pmu, &result);
	return result;
}
