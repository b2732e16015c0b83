// SPDX-License-Identifier: GPL-2.0
#include "escape.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"

char *printable_copy(const char *text)
{
	char *copy = NULL;
	size_t size;
	const char *end = text;
	FILE *out;

	/* Nearly all text is plain, and a stream is slow to set up. */
	while (*end >= ' ' && *end <= '~')
		end++;
	if (!*end)
		return xstrdup(text);
	out = allocated(open_memstream(&copy, &size));
	put_printable(out, text);
	fclose(out);
	return allocated(copy);
}

void put_escaped(FILE *out, const char *text, size_t length, const char *special)
{
	for (size_t i = 0; i < length; i++) {
		char byte = text[i];
		bool outer_space = byte == ' ' && (i == 0 || i == length - 1);

		if (byte == '\\' || strchr(special, byte) || outer_space)
			put_hex_byte(out, byte);
		else
			put_printable_byte(out, byte);
	}
}

/* We never write these two, and they would end a string or split a path. */
static bool is_escape(const char *text)
{
	return after_prefix(text, "\\x") && isxdigit((unsigned char)text[2]) &&
	       isxdigit((unsigned char)text[3]) && !after_prefix(text + 2, "00") &&
	       strncasecmp(text + 2, "2f", 2) != 0;
}

void unescape(char *text)
{
	char *out = text;

	while (*text) {
		if (is_escape(text)) {
			char digits[] = { text[2], text[3], '\0' };

			*out++ = (char)strtoul(digits, NULL, 16);
			text += 4;
		} else {
			*out++ = *text++;
		}
	}
	*out = '\0';
}
