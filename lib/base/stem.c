// SPDX-License-Identifier: GPL-2.0
#include "stem.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static size_t number_at(const char *text, bool begins_word)
{
	size_t hex = strspn(text, DIGITS "abcdef");

	if (begins_word && strcspn(text, DIGITS) < hex && (!text[hex] || text[hex] == '_'))
		return hex;
	return strspn(text, DIGITS);
}

char *stem_of(const char *name)
{
	char *stem = xstrdup(name), *end = stem;

	for (const char *next = name; *next;) {
		size_t length = number_at(next, next > name && next[-1] == '_');

		*end++ = (char)(length ? '*' : *next);
		next += length ?: 1;
	}
	*end = '\0';
	return stem;
}

bool have_one_stem(const char *one, const char *other)
{
	char *stem = stem_of(one), *other_stem = stem_of(other);
	bool is_same = strcmp(stem, other_stem) == 0;

	free(stem);
	free(other_stem);
	return is_same;
}
