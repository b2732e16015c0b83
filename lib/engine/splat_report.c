// SPDX-License-Identifier: GPL-2.0
#include "splat_report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/escape.h"

#define MAX_OPENINGS 8
#define MAX_FRAMES 24
#define SIGNATURE "pmucheck-"

void splat_sign_task(size_t number)
{
	char name[32];

	snprintf(name, sizeof(name), SIGNATURE "%zu", number);
	prctl(PR_SET_NAME, name);
}

/* Where "function+0x1c/0x40" starts in @message, as every architecture prints it; or NULL. */
static const char *find_symbol(const char *message)
{
	const char *plus = strstr(message, "+0x"), *start = plus;

	if (!plus || !strstr(plus, "/0x"))
		return NULL;
	while (start > message && !strchr(" :(", start[-1]))
		start--;
	return start;
}

static void begin(struct splat_report *report, enum splat splat, const char *phase)
{
	free(report->function);
	strings_free(&report->frames);
	*report = (struct splat_report){ .splat = splat,
					 .phase = phase,
					 .openings = report->openings };
}

static void follow(struct splat_report *report, const char *message)
{
	const char *symbol = find_symbol(message), *task = strstr(message, " Comm: " SIGNATURE);

	if (task && report->place == IN_HEAD)
		report->signer = strtoul(task + strlen(" Comm: " SIGNATURE), NULL, 10);
	if (symbol && !report->function)
		report->function = allocated(strndup(symbol, strcspn(symbol, "+")));
	if (strstr(message, "---[ end trace") || report->frames.count == MAX_FRAMES)
		report->place = REPORT_ENDED;
	else if (strcasestr(message, "call trace"))
		report->place = IN_TRACE;
	/* x86 marks leftovers on the stack with a question mark. */
	else if (report->place == IN_TRACE && symbol && !after_prefix(message, " ? "))
		strings_add(&report->frames, printable_copy(symbol));
}

bool splat_report_read(struct splat_report *report, const char *message, const char *phase)
{
	enum splat splat = splat_opened_by(message);

	if (splat && report->openings.count < MAX_OPENINGS)
		strings_add(&report->openings, xstrdup(message));
	if (splat > report->splat) {
		begin(report, splat, phase);
		report->place = IN_HEAD;
	} else if (splat && report->place == IN_TRACE) {
		report->place = REPORT_ENDED;
	}
	if (report->place != REPORT_ENDED)
		follow(report, message);
	return splat;
}

void splat_report_unseen(struct splat_report *report, enum splat splat, const char *witness,
			 const char *phase)
{
	if (splat <= report->splat)
		return;
	begin(report, splat, phase);
	report->witness = witness;
}

void splat_report_move(struct splat_report *report, struct result *result)
{
	bool is_only_cause = result->verdict != VERDICT_ERROR;
	char *cause;

	if (!report->splat)
		return;
	cause = xasprintf("kernel %s%s%s, %s", splat_name(report->splat),
			  report->function ? " in " : "", report->function ?: "", report->phase);
	result_make_error(result, cause);
	free(cause);
	if (is_only_cause)
		tag_set(&result->tag, TAG_SPLAT, splat_name(report->splat));
	for_each(opening, report->openings.items, report->openings.count)
		result_add(result,
			   &(struct finding){ FINDING_SPLAT, KERNEL_LOG, .seen = *opening });
	if (report->witness)
		result_add(
			result,
			&(struct finding){
				FINDING_SPLAT, report->witness,
				.seen = "it has changed; dmesg has the function and the trace" });
	for_each(frame, report->frames.items, report->frames.count)
		result_add_note(result, (struct tag){ TAG_FRAME, .subject = *frame });
	strings_free(&report->openings);
	begin(report, NO_SPLAT, NULL);
}
