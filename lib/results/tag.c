// SPDX-License-Identifier: GPL-2.0
#include "tag.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"

static const char *const names[NR_TAG_KINDS] = {
	[TAG_PREREQUISITE] = "prerequisite",
	[TAG_NO_ACCESS] = "no-access",
	[TAG_UNMET_NEED] = "unmet-need",
	[TAG_OLD_RELEASE] = "old-release",
	[TAG_KNOWN_CRASH] = "known-crash",
	[TAG_INTERRUPTED] = "interrupted",
	[TAG_WAIVER] = "waiver",
	[TAG_DEFECT] = "defect",
	[TAG_EXPECTED_DEFECT] = "expected-defect",
	[TAG_SPLAT] = "splat",
	[TAG_FLAKY] = "flaky",
	[TAG_DAMAGED_LOG] = "damaged-log",
	[TAG_NEVER_RAN] = "never-ran",
	[TAG_EXPIRED_WAIVER] = "expired-waiver",
	[TAG_PARTLY_KNOWN] = "partly-known",
	[TAG_MISSING_FIX] = "missing-fix",
	[TAG_LATER_FIX] = "later-fix",
	[TAG_UNSURE] = "unsure",
	[TAG_SHARED] = "shared",
	[TAG_FRAME] = "frame",
	[TAG_TRIES] = "tries",
	[TAG_VALIDATED] = "validated",
	[TAG_ONLY_MOVED] = "only-moved",
	[TAG_NOT_VALIDATED] = "not-validated",
	[TAG_SHOWS_FILE] = "shows-file",
	[TAG_MAKES_PROGRAM] = "makes-program",
};

const char *tag_name(enum tag_kind kind)
{
	return names[kind];
}

enum tag_kind tag_named(const char *name)
{
	for (enum tag_kind kind = TAG_NONE + 1; kind < NR_TAG_KINDS; kind++)
		if (strcmp(name, names[kind]) == 0)
			return kind;
	return TAG_NONE;
}

void tag_set(struct tag *tag, enum tag_kind kind, const char *subject)
{
	const char *old = tag->subject;

	*tag = (struct tag){ .kind = kind, .subject = kind ? printable_copy(subject ?: "") : NULL };
	free((void *)old);
}
