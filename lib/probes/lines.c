// SPDX-License-Identifier: GPL-2.0
#include "lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/rule.h"

const char *find_line(const char *path, const char *glob)
{
	FILE *file = fopen(path, "re");
	const char *found = NULL;
	char *line = NULL;
	size_t size;

	while (file && !found && getline(&line, &size, file) > 0) {
		line[strcspn(line, "\n")] = '\0';
		found = glob_matches(glob, line) ? str("%s", line) : NULL;
	}
	if (file)
		fclose(file);
	free(line);
	return found;
}
