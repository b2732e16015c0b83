// SPDX-License-Identifier: GPL-2.0
#include "stored.h"

#include <stdlib.h>
#include <string.h>

#include "base/textfile.h"

#define MAX_STORED 100
#define LOG_LABEL "# steps:"

static const char *take_line(struct scenarios *all, const char *line)
{
	struct counter unused;

	if (all->count && !after_prefix(line, SCENARIO_HEADING))
		return parse_steps(line, &all->items[all->count - 1]);
	if (all->count && !all->items[all->count - 1].nr_steps)
		return "the scenario before this one has no steps";
	if (all->count == MAX_STORED)
		return "a file has at most 100 scenarios";
	APPEND(all->items, all->count)->nr_steps = 0;
	return parse_heading(line, &unused);
}

struct scenarios load_scenarios(const char *path)
{
	struct scenarios all = { 0 };
	struct textfile file;
	const char *line;

	if (strcmp(path, "-") == 0)
		die("--scenario needs a file, since it is read more than once");
	textfile_load(&file, path);
	while ((line = textfile_next(&file))) {
		const char *label = strstr(line, LOG_LABEL), *complaint;

		line = label ? label + strlen(LOG_LABEL) : line;
		line += strspn(line, " \t");
		complaint = *line && *line != '#' ? take_line(&all, line) : NULL;
		if (complaint)
			textfile_reject(&file, "%s", complaint);
	}
	free(file.data);
	if (!all.count || !all.items[all.count - 1].nr_steps)
		die("%s: %s", path, all.count ? "its last scenario has no steps" : "it is empty");
	return all;
}
