// SPDX-License-Identifier: GPL-2.0
#include "older.h"

#include <stdlib.h>
#include <string.h>

#include "base/errno_names.h"

/* The subject lies between @before and @after, or the end. */
struct wording {
	const char *glob;
	enum tag_kind kind;
	const char *before, *after;
	const char *subject; /* where the sentence does not have it */
};

static const struct wording causes_and_notes[] = {
	{ "known kernel defect: *", TAG_DEFECT, .before = ": " },
	{ "expected on this series of Linux: *", TAG_EXPECTED_DEFECT, .before = ": " },
	{ "not run, as it crashes this kernel: *", TAG_KNOWN_CRASH, .before = ": ", .after = ";" },
	{ "the PMU works only at times: *", TAG_FLAKY, .before = ": ", .after = " held" },
	{ "kernel warning[ ,]*", TAG_SPLAT, .subject = "warning" },
	{ "kernel oops[ ,]*", TAG_SPLAT, .subject = "oops" },
	{ "kernel panic[ ,]*", TAG_SPLAT, .subject = "panic" },
	{ "the log is damaged: *", .kind = TAG_DAMAGED_LOG },
	{ "its waiver has expired: *", TAG_EXPIRED_WAIVER, .before = ": ", .after = ": " },
	{ "only the last * offenders are known", .kind = TAG_PARTLY_KNOWN },
	{ "trace: *", TAG_FRAME, .before = ": " },
	{ "it failed * tries, *", TAG_TRIES, .before = " of ", .after = " " },
	{ "validated: *", TAG_VALIDATED, .before = ": " },
	{ "only seen to move: *", TAG_ONLY_MOVED, .before = ": " },
	{ "not validated: *", TAG_NOT_VALIDATED, .before = ": " },
	{ "excused by the release, *", TAG_OLD_RELEASE, .before = "--assume-release " },
};

static const struct wording skips[] = {
	{ "*; depends on *", TAG_PREREQUISITE, .before = "; depends on " },
	{ "the run was interrupted*", .kind = TAG_INTERRUPTED },
	{ "a seccomp filter blocks perf_event_open*", TAG_NO_ACCESS, .subject = ANY_EVENT },
	{ "there is no perf_event_open*", TAG_NO_ACCESS, .subject = ANY_EVENT },
	{ "perf_event_open is refused*", TAG_NO_ACCESS, .subject = ANY_EVENT },
	{ "perf_event_paranoid is * forbids perf_event_open*", TAG_NO_ACCESS,
	  .subject = ANY_EVENT },
	{ "perf_event_paranoid is * forbids counting in *", TAG_NO_ACCESS, .subject = "kernel" },
	{ "counting in the kernel is refused*", TAG_NO_ACCESS, .subject = "kernel" },
	{ "perf_event_paranoid is * forbids a CPU-wide *", TAG_NO_ACCESS, .subject = "cpu-wide" },
	{ "a CPU-wide event is refused*", TAG_NO_ACCESS, .subject = "cpu-wide" },
	{ "needs a live kernel; *", TAG_UNMET_NEED, .subject = "live-kernel" },
	{ "needs real hardware; *", TAG_UNMET_NEED, .subject = "real-hardware" },
	{ "takes long; *", TAG_UNMET_NEED, .subject = "thorough" },
	{ "changes system state; *", TAG_UNMET_NEED, .subject = "disruptive" },
};

static const struct wording reproducers[] = {
	{ "cat -v *", .kind = TAG_SHOWS_FILE },
	{ "pmucheck repro *", .kind = TAG_MAKES_PROGRAM },
};

static char *subject_in(const char *text, const struct wording *wording)
{
	const char *start = wording->before ? strstr(text, wording->before) : NULL, *end;

	if (!start)
		return xstrdup(wording->subject ?: "");
	start += strlen(wording->before);
	end = wording->after ? strstr(start, wording->after) : NULL;
	return end ? allocated(strndup(start, end - start)) : xstrdup(start);
}

static void tag_by(const struct wording *table, size_t count, const char *text, struct tag *tag)
{
	for_each(wording, table, count) {
		if (text && !tag->kind && glob_matches(wording->glob, text)) {
			char *subject = subject_in(text, wording);

			tag_set(tag, wording->kind, subject);
			free(subject);
		}
	}
}
#define TAG_BY(table, text, tag) tag_by(table, COUNT_OF(table), text, tag)

static bool is_splat(const char *offender)
{
	return strcmp(offender, KERNEL_LOG) == 0 ||
	       strcmp(offender, "/proc/sys/kernel/tainted") == 0 ||
	       glob_matches("/sys/kernel/*_count", offender);
}

static int errno_in(const char *sentence)
{
	return errno_named(after_prefix(sentence, "refused with ") ?: "");
}

/* A refused ioctl was worded like a refused open, and is taken for one. */
static void type_older_finding(struct finding *finding)
{
	/* After "it opened, but" came what was wrong with an event that was right to open. */
	bool opened_wrongly = after_prefix(finding->seen, "it opened") &&
			      !after_prefix(finding->seen, "it opened, but");

	finding->error = errno_in(finding->seen);
	if (is_splat(finding->offender))
		finding->kind = FINDING_SPLAT;
	else if (finding->error || opened_wrongly)
		finding->kind = FINDING_OPEN;
	else if (strcmp(finding->seen, "it succeeded") == 0)
		finding->kind = FINDING_CALL;
	else
		finding->kind = FINDING_CONDITION;
	finding->expected_error = errno_in(finding->expected);
	if (!finding->expected_error && !finding->error)
		finding->expected_error = ANY_ERRNO;
}

/* What the register tells three defects by. */
static void add_older_values(struct result *result, struct finding *finding)
{
	if (strcmp(finding->seen, "it is still set") == 0) {
		finding->kind = FINDING_NUMBER;
		finding->value = 1;
		finding->least = finding->most = 0;
	} else if (strcmp(finding->seen, "none does") == 0 &&
		   strcmp(finding->expected, "one comes, and is whole") == 0) {
		result_measure(result, "missing-records", 1, 0, UINT64_MAX);
	} else if (ends_with(finding->seen, "; 8 counters were usable, and now 7 are")) {
		result_measure(result, "lost-counters", 1, 0, UINT64_MAX);
	}
}

static void type_older_cause(struct result *result)
{
	TAG_BY(causes_and_notes, result->cause, &result->tag);
	if (result->verdict == VERDICT_SKIP)
		TAG_BY(skips, result->cause, &result->tag);
	/* A semicolon joins the causes of one error. */
	if (result->tag.kind == TAG_SPLAT && strchr(result->cause, ';'))
		tag_set(&result->tag, TAG_NONE, NULL);
	/* Any other cause of a known failure is in the words of a user's list. */
	if (result->verdict == VERDICT_KNOWN && result->tag.kind != TAG_DEFECT &&
	    result->tag.kind != TAG_EXPECTED_DEFECT)
		tag_set(&result->tag, TAG_WAIVER, NULL);
}

void type_older_result(struct result *result)
{
	/* Whatever else a file says of it, a splat must not become something that can be waived. */
	for_each_finding(finding, result) {
		if (finding->kind != FINDING_UNTYPED && !is_splat(finding->offender))
			continue;
		type_older_finding(finding);
		if (finding->kind == FINDING_CONDITION)
			add_older_values(result, finding);
	}
	for_each_note(note, result)
		TAG_BY(causes_and_notes, note->text, &note->tag);
	TAG_BY(reproducers, result->advice[ADVICE_REPRODUCE], &result->reproducer);
	if (result->cause && !result->tag.kind)
		type_older_cause(result);
}
