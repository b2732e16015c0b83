// SPDX-License-Identifier: GPL-2.0
/* What an event's file holds besides its terms. */
#include <stdlib.h>

#include "engine/rule.h"

static struct attributes padded_events(const struct pmu *pmu)
{
	char *prefix = xasprintf(NUL_MARK "%s/", pmu->name);
	struct attributes marks = attributes_under(pmu->machine->capture.files, prefix);

	free(prefix);
	return marks;
}

/* grep may have shown nothing of its only event. */
static bool has_event_files(const struct pmu *pmu)
{
	return has_events(pmu) || padded_events(pmu).count;
}

/* A copy can show NUL bytes, but not that there were none: most ways to make one drop them. */
static void check_text_only(const struct pmu *pmu)
{
	struct attributes marks = padded_events(pmu);

	if (!marks.count)
		need_live_kernel(pmu);
	evidence(!marks.count);
	for_each_file(mark, marks)
		rule_breach(str("events/%s", file_name(mark)),
			    "text, which grep and other tools can read",
			    str("%s NUL bytes", mark->value));
}

RULE({
	.id = "text-only",
	.says = "An event's file holds no NUL byte.",
	.source = "Documentation/filesystems/sysfs.rst: Attributes",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Return the length that was written: use sysfs_emit(), not snprintf().",
	.applies = has_event_files,
	.check = check_text_only,
});
