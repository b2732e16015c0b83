// SPDX-License-Identifier: GPL-2.0
/* What a capture does not keep of an event's file. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "engine/rule.h"

static void expect_text(const struct pmu *pmu, const struct event *event)
{
	const char *path = str("events/%s", event->name);
	int fd = open(str(PMU_ROOT "/%s/%s", pmu->name, path), O_RDONLY | O_CLOEXEC);
	char text[4096];
	ssize_t size;

	if (fd < 0)
		rule_skip("%s has gone; run again", path);
	size = read(fd, text, sizeof(text));
	close(fd);
	if (breached(size > 0 && memchr(text, '\0', size)))
		rule_fail(path, "text, which grep and other tools can read",
			  str("%zd bytes, with a NUL after %zu", size, strlen(text)));
}

static void check_text_only(const struct pmu *pmu)
{
	for_each_event(event, pmu)
		expect_text(pmu, event);
}

static const struct rule rules[] = {
	{
		.id = "text-only",
		.says = "An event's file holds no NUL byte.",
		.source = "Documentation/filesystems/sysfs.rst: Attributes",
		.oracle = BY_ABI,
		.fix = "Return the length that was written: use sysfs_emit(), not snprintf().",
		.level = SHOULD,
		.applies = has_events,
		.needs = LIVE_KERNEL,
		.check = check_text_only,
	},
};

TOPIC(files, rules);
