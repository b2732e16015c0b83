// SPDX-License-Identifier: GPL-2.0
#include "result_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAME_BYTES 255
#define SUITE(name) #name,

bool is_result_name(const char *name)
{
	const char *first = strchr(name, '.'), *last = strrchr(name, '.');
	size_t length = strspn(name, RESULT_NAME_BYTES);

	return !name[length] && length <= MAX_NAME_BYTES && first && first > name &&
	       strchr(first + 1, '.') == last && last > first + 1 && last[1];
}

bool starts_with_suite(const char *glob)
{
	/* The Makefile lists the suites. The runner gives the other two kinds of result itself. */
	static const char *const suites[] = { "profile", "run", SUITES };
	char *first = allocated(strndup(glob, strcspn(glob, ".")));
	bool found = strchr(first, '*'); /* it can match past the dot */

	for_each(suite, suites, COUNT_OF(suites))
		found |= glob_matches(first, *suite);
	free(first);
	return found;
}

const char *name_part(const char *name, enum name_part part)
{
	static char parts[NAME_RULE + 1][MAX_NAME_BYTES + 1];

	for (enum name_part before = NAME_SUITE; before < part && strchr(name, '.'); before++)
		name = strchr(name, '.') + 1;
	snprintf(parts[part], sizeof(parts[part]), "%.*s", (int)strcspn(name, "."), name);
	return parts[part];
}
