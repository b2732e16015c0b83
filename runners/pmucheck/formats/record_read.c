// SPDX-License-Identifier: GPL-2.0
/* Tells which form a RESULT is in. */
#include <stdlib.h>
#include <string.h>

#include "formats.h"

/* Boot noise may start with a brace too, but hardly with a brace and a quote. */
static bool is_json(const char *text)
{
	static const char padding[] = " \t\r\n>|\xef\xbb\xbf\xc2\xa0\xff\xfe";

	text += strspn(text, padding);
	return *text == '{' && text[1 + strspn(text + 1, padding)] == '"';
}

void record_parse(struct record *record, struct textfile *file)
{
	*record = (struct record){ .path = file->path };
	if (!file->size)
		die("%s:1: the file is empty", file->path);
	(is_json(file->data) ? result_json_parse : log_parse)(record, file);
}

void record_read(struct record *record, const char *path)
{
	struct textfile file;

	textfile_load_console(&file, path);
	record_parse(record, &file);
	free(file.data);
}
