// SPDX-License-Identifier: GPL-2.0
#include "known.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "results/result_name.h"

#define VERSION 1
#define GLOB_BYTES RESULT_NAME_BYTES "*?[]!^"

static void add_waiver(struct known *known, const struct textfile *file, char *line)
{
	char *reason = textfile_split(line), *path;

	if (line[strspn(line, GLOB_BYTES)])
		textfile_reject(file, "\"%s\" is no result name or glob; expected \"GLOB reason\"",
				line);
	if (!*reason)
		textfile_reject(file, "%s has no reason; expected \"GLOB reason\"", line);
	path = printable_copy(file->path);
	*APPEND(known->items, known->count) = (struct waiver){
		.glob = xstrdup(line),
		.reason = printable_copy(reason),
		.place = xasprintf("%s:%u", path, file->line_number),
	};
	free(path);
}

void known_parse(struct known *known, struct textfile *file)
{
	size_t first = known->count;
	char *line;

	textfile_expect_version(file, "known", VERSION);
	while ((line = textfile_next(file))) {
		const char *offender = after_prefix(line, "offender:");

		if (!*line || *line == '#')
			continue;
		if (!offender) {
			add_waiver(known, file, line);
			continue;
		}
		offender += strspn(offender, " \t");
		if (known->count == first || !*offender)
			textfile_reject(file, "\"offender: TEXT\" needs its text, and a "
					      "\"GLOB reason\" line before it");
		strings_add(&known->items[known->count - 1].offenders, printable_copy(offender));
	}
}

void known_free(struct known *known)
{
	for_each_waiver(waiver, known) {
		free(waiver->glob);
		free(waiver->reason);
		free(waiver->place);
		strings_free(&waiver->offenders);
	}
	free(known->items);
	*known = (struct known){ 0 };
}
