// SPDX-License-Identifier: GPL-2.0
#include "relay.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "advice.h"
#include "kernel_log.h"
#include "prerequisites.h"
#include "results/tap.h"
#include "results/tap_parse.h"
#include "sample_rate.h"
#include "stop.h"

void relay_progress(const struct relay *relay)
{
	if (relay->supervised)
		dprintf(STDOUT_FILENO, PROGRESS_LINE "\n");
}

void announce_beside(const char *name, bool supervised)
{
	tap_beside(name);
	if (!supervised)
		kernel_log_add_company(name);
}

void announce_rule(const char *name, bool supervised)
{
	char go_ahead;

	tap_announce(name);
	if (!supervised) {
		tap_drain();
		kernel_log_begin_rule();
		sample_rate_remember();
	} else if (read(STDIN_FILENO, &go_ahead, 1) != 1) {
		raise(SIGTERM); /* the parent is gone, or is stopping us */
	}
}

void relay_deliver(struct relay *relay, struct result *result)
{
	if (!relay->supervised) {
		sample_rate_restore(result);
		prerequisites_judge(result, relay->results);
		kernel_log_judge(result, !relay->plan || relay->done + 1 == relay->plan->count);
		advise_on_splat(result);
	}
	if (relay->adjust)
		relay->adjust(result);
	tap_result(result);
	*APPEND(relay->results->items, relay->results->count) = *result;
	relay->done++;
}

void relay_abandon(struct relay *relay, enum verdict verdict, const char *cause)
{
	while (relay->done < relay->plan->count) {
		struct result result = result_new(relay->plan->items[relay->done], verdict, cause);

		/* Only an interruption abandons results as skips. */
		if (verdict == VERDICT_SKIP)
			tag_set(&result.tag, TAG_INTERRUPTED, NULL);
		relay_deliver(relay, &result);
	}
}

/* Waits for the next result. Text that is not TAP, such as a dying message, goes to *@noise. */
static enum child_event await_result(const struct relay *relay, struct child *child,
				     struct result *result, char **noise)
{
	uint64_t deadline = deadline_after(relay->timeout_ms);
	struct tap_parser parser = { 0 };
	enum child_event event;
	const char *line, *beside;

	while ((event = child_read_line(child, deadline, &line)) == CHILD_LINE &&
	       !tap_parse_line(&parser, line, result)) {
		if ((beside = after_prefix(line, TAP_BESIDE_PREFIX))) {
			announce_beside(beside, relay->supervised);
		} else if (after_prefix(line, TAP_RUN_PREFIX)) {
			announce_rule(relay->plan->items[relay->done], relay->supervised);
			if (!stop_cause() && write(child->input[1], "", 1) != 1)
				die("cannot write to a child: %s", strerror(errno));
			/* A slow console is no fault of the rule. */
			deadline = deadline_after(relay->timeout_ms);
		} else if (strcmp(line, PROGRESS_LINE) == 0) {
			deadline = deadline_after(relay->timeout_ms);
		} else if (line[0] != '#' && !after_prefix(line, "TAP ") &&
			   !after_prefix(line, "1..")) {
			result_set_text(noise, line);
		}
	}
	tap_parser_free(&parser);
	return event;
}

static enum child_event await_close(const struct relay *relay, struct child *child)
{
	uint64_t deadline = deadline_after(relay->timeout_ms);
	enum child_event event;
	const char *line;

	do
		event = child_read_line(child, deadline, &line);
	while (event == CHILD_LINE);
	return event;
}

static bool ended_well(int status, bool reported_failure)
{
	if (status == -1 || !WIFEXITED(status))
		return false;
	return WEXITSTATUS(status) == EXIT_FAILED ?
		       reported_failure :
		       WEXITSTATUS(status) == EXIT_PASSED ||
			       WEXITSTATUS(status) == EXIT_NOTHING_CHECKED;
}

static char *explain_loss(const struct relay *relay, enum child_event event, int status,
			  const char *noise)
{
	if (event == CHILD_LINE)
		return xasprintf("%s gave a result that its plan does not have here", relay->who);
	return describe_loss(relay->who, event, status, relay->timeout_ms, noise);
}

char *relay_child(struct relay *relay, struct child *child)
{
	char *noise = NULL, *cause = NULL;
	struct result result = { 0 };
	enum child_event event;
	bool complete = false, failed = false;
	int status;

	if (child->pid < 0)
		return xasprintf("%s cannot be started: %s; see ulimit -n and -u", relay->who,
				 strerror(errno));
	while ((event = await_result(relay, child, &result, &noise)) == CHILD_LINE &&
	       strcmp(result.name, relay->plan->items[relay->done]) == 0) {
		failed |= is_failure(result.verdict);
		/* The last result waits for the exit status, so that a late crash is not a pass. */
		complete = relay->done + 1 == relay->plan->count;
		if (complete) {
			event = await_close(relay, child);
			break;
		}
		relay_deliver(relay, &result);
		result = (struct result){ 0 };
	}
	status = child_end(child, event == CHILD_CLOSED, relay->grace_ms);
	if (complete && (event == CHILD_STOP_REQUESTED ||
			 (event == CHILD_CLOSED && ended_well(status, failed)))) {
		relay_deliver(relay, &result);
	} else {
		result_free(&result);
		cause = explain_loss(relay, event, status, noise);
	}
	free(noise);
	return cause;
}
