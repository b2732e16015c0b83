// SPDX-License-Identifier: GPL-2.0
#include "sentences.h"

#include <inttypes.h>

#include "base/errno_names.h"

char *outcome_sentence(enum finding_kind kind, int error)
{
	if (error)
		return xasprintf("refused with %s", errno_name(error));
	return xstrdup(kind == FINDING_OPEN ? "it opened" : "it succeeded");
}

static char *file_sentence(const char *text)
{
	return text ? xasprintf("\"%s\"", text) : xstrdup("no such file");
}

static char *bounds_sentence(uint64_t least, uint64_t most)
{
	if (least == most)
		return xasprintf("%" PRIu64, least);
	if (most == UINT64_MAX)
		return xasprintf("at least %" PRIu64, least);
	if (!least)
		return xasprintf("at most %" PRIu64, most);
	return xasprintf("from %" PRIu64 " to %" PRIu64, least, most);
}

char *expected_sentence(const struct finding *finding)
{
	if (finding->expected)
		return xstrdup(finding->expected);
	switch (finding->kind) {
	case FINDING_NUMBER:
		return bounds_sentence(finding->least, finding->most);
	case FINDING_BITS:
		return xasprintf("0x%" PRIx64, finding->least);
	case FINDING_TEXT:
		return file_sentence(finding->expected_text);
	case FINDING_CALL:
	case FINDING_OPEN:
		if (finding->expected_error == ANY_ERRNO)
			return xstrdup("it is refused");
		if (finding->expected_error)
			return outcome_sentence(finding->kind, finding->expected_error);
		return xstrdup(finding->kind == FINDING_OPEN ? "it opens" : "it succeeds");
	case FINDING_SPLAT:
		return xstrdup("no kernel warning or oops");
	default:
		return xstrdup("it holds");
	}
}

char *seen_sentence(const struct finding *finding)
{
	if (finding->seen)
		return xstrdup(finding->seen);
	switch (finding->kind) {
	case FINDING_NUMBER:
		return xasprintf("%" PRIu64, finding->value);
	case FINDING_BITS:
		return xasprintf("0x%" PRIx64, finding->value);
	case FINDING_TEXT:
		return file_sentence(finding->text);
	case FINDING_CALL:
	case FINDING_OPEN:
		return outcome_sentence(finding->kind, finding->error);
	default:
		return xstrdup("it does not");
	}
}

char *tag_sentence(struct tag tag)
{
	switch (tag.kind) {
	case TAG_PREREQUISITE:
		return xasprintf("%s; depends on %s", tag.detail, tag.subject);
	case TAG_KNOWN_CRASH:
		return xasprintf("not run, as it crashes this kernel: %s%s", tag.subject,
				 tag.detail ?: "");
	case TAG_DEFECT:
		return xasprintf("known kernel defect: %s", tag.subject);
	case TAG_EXPECTED_DEFECT:
		return xasprintf("expected on this series of Linux: %s", tag.subject);
	case TAG_MISSING_FIX:
		return xasprintf("this kernel seems to lack the fix %s", tag.subject);
	case TAG_LATER_FIX:
		return xasprintf("a later series of Linux has the fix %s", tag.subject);
	case TAG_FLAKY:
		return xasprintf("the PMU is flaky: %s passed, but %s", tag.subject, tag.detail);
	case TAG_DAMAGED_LOG:
		return xasprintf("the log is damaged: %s", tag.detail);
	case TAG_NEVER_RAN:
		return xasprintf("pmucheck never started on this board: %s", tag.detail);
	case TAG_EXPIRED_WAIVER:
		return xasprintf("its waiver has expired: %s: %s", tag.subject, tag.detail);
	case TAG_SHARED:
		return xasprintf("checked on a like instance, as %s; --thorough checks each",
				 tag.subject);
	case TAG_FRAME:
		return xasprintf("trace: %s", tag.subject);
	case TAG_VALIDATED:
		return xasprintf("validated: %s", tag.subject);
	case TAG_ONLY_MOVED:
		return xasprintf("only seen to move: %s", tag.subject);
	case TAG_NOT_VALIDATED:
		return xasprintf("not validated: %s", tag.subject);
	default:
		return xstrdup(tag.detail);
	}
}
