// SPDX-License-Identifier: GPL-2.0
#include "lava_log.h"

#include <string.h>

#define LEVEL "\"lvl\": \""
#define MESSAGE "\"msg\": \""

/* In a result of ours, a quote within a string has a backslash before it. */
bool is_lava_log(const struct textfile *file)
{
	const char *start = strstr(file->data, "{\"dt\": \"");

	return start && strstr(start, LEVEL);
}

/* YAML has escapes that JSON lacks, so Jansson cannot do this. We print nothing but ASCII. */
static char *unquote(char *out, const char *text)
{
	for (; *text && *text != '"'; text++) {
		char byte = *text;

		if (byte == '\\' && text[1]) {
			byte = *++text;
			if (strchr("0nr", byte))
				continue;
			if (byte == 'e' || byte == 't')
				byte = byte == 'e' ? '\033' : '\t';
		}
		*out++ = byte;
	}
	return out;
}

void lava_log_unwrap(struct textfile *file)
{
	char *out = file->data, *rest = file->data;

	do {
		const char *line = strsep(&rest, "\n"), *message = strstr(line, MESSAGE);

		if (message && strstr(line, LEVEL "target\""))
			out = unquote(out, message + strlen(MESSAGE));
		if (rest)
			*out++ = '\n';
	} while (rest);
	*out = '\0';
	file->size = out - file->data;
}
