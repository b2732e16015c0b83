// SPDX-License-Identifier: GPL-2.0
#include "worker.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "changes.h"
#include "check.h"
#include "kernel_log.h"
#include "options.h"
#include "relay.h"
#include "results/tap.h"
#include "stop.h"

static void undo_and_die(int number)
{
	changes_undo();
	raise(number);
}

static void use_all_descriptors(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

static NORETURN void work(const struct job *jobs, const struct strings *names, size_t first)
{
	struct sigaction on_term = { .sa_handler = undo_and_die, .sa_flags = SA_RESETHAND };

	sigaction(SIGTERM, &on_term, NULL);
	use_all_descriptors();
	for (size_t i = first; i < names->count; i++) {
		const char *unmet = unmet_need(jobs[i].rule, jobs[i].pmu->machine);
		struct result result =
			result_new(names->items[i], unmet ? VERDICT_SKIP : VERDICT_PASS, unmet);

		if (!unmet) {
			/* Either sends what is finished, so that a crash costs only this result. */
			if (jobs[i].rule->needs)
				announce_rule(result.name, true);
			else
				tap_flush();
			check_run(jobs[i].rule, jobs[i].pmu, &result);
		}
		tap_result(&result);
		result_free(&result);
	}
	tap_flush();
	_exit(EXIT_PASSED);
}

/* In a child, because the kernel that hung the worker may hang this too. */
static bool undo_changes(void)
{
	struct child undoer;

	if (!changes_pending())
		return true;
	if (child_fork(&undoer))
		_exit(changes_undo() != NULL);
	return undoer.pid < 0 ? !changes_undo() : !child_end(&undoer, true, WORKER_PATIENCE_MS);
}

static void report_loss(struct relay *relay, const struct job *job, const char *cause)
{
	struct result result = result_new(relay->plan->items[relay->done], VERDICT_ERROR, cause);

	if (job->rule->needs)
		kernel_log_collect(&result);
	if (!undo_changes())
		result_add_finding(&result, "system state", "sysctls and CPUs as they were",
				   "they could not be restored; reboot the machine");
	relay_deliver(relay, &result);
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
	if (names->count && is_live(jobs->pmu->machine))
		kernel_log_watch();
	while (relay.done < names->count) {
		struct child worker;
		char *cause;

		if (child_fork(&worker))
			work(jobs, names, relay.done);
		cause = relay_child(&relay, &worker);
		if (cause)
			report_loss(&relay, &jobs[relay.done], cause);
		free(cause);
		if (stop_cause())
			relay_abandon(&relay, VERDICT_SKIP, stop_cause());
	}
}
