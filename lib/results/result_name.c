// SPDX-License-Identifier: GPL-2.0
#include "result_name.h"

#include <stdio.h>
#include <string.h>

#define MAX_NAME_BYTES 255

bool is_result_name(const char *name)
{
	const char *first = strchr(name, '.'), *last = strrchr(name, '.');
	size_t length = strspn(name, RESULT_NAME_BYTES);

	return !name[length] && length <= MAX_NAME_BYTES && first && first > name &&
	       strchr(first + 1, '.') == last && last > first + 1 && last[1];
}

const char *name_part(const char *name, enum name_part part)
{
	static char parts[NAME_RULE + 1][MAX_NAME_BYTES + 1];

	for (enum name_part before = NAME_SUITE; before < part && strchr(name, '.'); before++)
		name = strchr(name, '.') + 1;
	snprintf(parts[part], sizeof(parts[part]), "%.*s", (int)strcspn(name, "."), name);
	return parts[part];
}
