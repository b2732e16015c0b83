// SPDX-License-Identifier: GPL-2.0
#include "older.h"

#include <stdlib.h>
#include <string.h>

#include "errno_names.h"

/* The subject lies between @before and @after, or the end. */
static const struct wording {
	const char *glob;
	enum tag_kind kind;
	const char *before, *after;
	const char *subject; /* where the sentence does not have it */
} wordings[] = {
	{ "known kernel defect: *", TAG_DEFECT, .before = ": " },
	{ "expected on this series of Linux: *", TAG_EXPECTED_DEFECT, .before = ": " },
	{ "not run, as it crashes this kernel: *", TAG_KNOWN_CRASH, .before = ": ", .after = ";" },
	{ "the PMU works only at times: *", TAG_FLAKY, .before = ": ", .after = " held" },
	{ "the log is damaged: *", .kind = TAG_DAMAGED_LOG },
	{ "the run was interrupted*", .kind = TAG_INTERRUPTED },
	{ "its waiver has expired: *", TAG_EXPIRED_WAIVER, .before = ": ", .after = ": " },
	{ "only the last * offenders are known", .kind = TAG_PARTLY_KNOWN },
	{ "trace: *", TAG_FRAME, .before = ": " },
	{ "it failed * tries, *", TAG_TRIES, .before = " of ", .after = " " },
	{ "validated: *", TAG_VALIDATED, .before = ": " },
	{ "only seen to move: *", TAG_ONLY_MOVED, .before = ": " },
	{ "not validated: *", TAG_NOT_VALIDATED, .before = ": " },
	{ "excused by the release, *", TAG_OLD_RELEASE, .before = "--assume-release " },
}, skips[] = {
	{ "*; depends on *", TAG_PREREQUISITE, .before = "; depends on " },
	{ "a seccomp filter blocks perf_event_open*", .kind = TAG_NO_ACCESS },
	{ "there is no perf_event_open*", .kind = TAG_NO_ACCESS },
	{ "* is refused (*), though not by perf_event_paranoid*", .kind = TAG_NO_ACCESS },
	{ "perf_event_open is refused*", .kind = TAG_NO_ACCESS },
	{ "perf_event_paranoid is *, which forbids *", .kind = TAG_NO_ACCESS },
	{ "needs a live kernel; *", TAG_UNMET_NEED, .subject = "live-kernel" },
	{ "needs real hardware; *", TAG_UNMET_NEED, .subject = "real-hardware" },
	{ "takes long; *", TAG_UNMET_NEED, .subject = "thorough" },
	{ "changes system state; *", TAG_UNMET_NEED, .subject = "disruptive" },
};

static void tag_by_wording(struct tag *tag, const char *text, const struct wording *table,
			   size_t count)
{
	for_each(wording, table, count) {
		const char *start, *end;
		char *subject;

		if (tag->kind || !glob_matches(wording->glob, text))
			continue;
		start = wording->before ? strstr(text, wording->before) : NULL;
		start = start ? start + strlen(wording->before) : wording->subject ?: "";
		end = wording->after ? strstr(start, wording->after) : NULL;
		subject = allocated(strndup(start, end ? (size_t)(end - start) : strlen(start)));
		tag_set(tag, wording->kind, subject);
		free(subject);
	}
}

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
void type_older_finding(struct finding *finding)
{
	finding->error = errno_in(finding->seen);
	if (is_splat(finding->offender))
		finding->kind = FINDING_SPLAT;
	else if (finding->error || after_prefix(finding->seen, "it opened"))
		finding->kind = FINDING_OPEN;
	else if (strcmp(finding->seen, "it succeeded") == 0)
		finding->kind = FINDING_CALL;
	else
		finding->kind = FINDING_CONDITION;
	finding->expected_error = errno_in(finding->expected) ?: finding->error ? 0 : ANY_ERRNO;
}

void type_older_result(struct result *result)
{
	for_each_finding(finding, result)
		if (finding->kind == FINDING_UNTYPED || is_splat(finding->offender))
			type_older_finding(finding);
	for_each_note(note, result)
		tag_by_wording(&note->tag, note->text, wordings, COUNT_OF(wordings));
	if (!result->cause || result->tag.kind)
		return;
	tag_by_wording(&result->tag, result->cause, wordings, COUNT_OF(wordings));
	if (result->verdict == VERDICT_SKIP)
		tag_by_wording(&result->tag, result->cause, skips, COUNT_OF(skips));
	/* Any other cause of a known failure is in the words of a user's list. */
	if (result->verdict == VERDICT_KNOWN && result->tag.kind != TAG_DEFECT &&
	    result->tag.kind != TAG_EXPECTED_DEFECT)
		tag_set(&result->tag, TAG_WAIVER, NULL);
}
