// SPDX-License-Identifier: GPL-2.0
/* Tells which form a RESULT is in. */
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "lava_log.h"
#include "older.h"
#include "public.h"

/* Boot noise may start with a brace too, but hardly with a brace and a quote. */
static bool is_json(const char *text)
{
	static const char padding[] = " \t\r\n>|\xef\xbb\xbf\xc2\xa0\xff\xfe";

	text += strspn(text, padding);
	return *text == '{' && text[1 + strspn(text + 1, padding)] == '"';
}

static void settle(struct record *record)
{
	results_note_denial(&record->results, facts_get(&record->facts, NO_ACCESS_FACT));
	record_bring_up_to_date(record);
}

/* Returns NULL, or why there is no run in it. */
static const char *parse(struct record *record, struct textfile *file)
{
	bool only_starts = strstr(file->data, "TAP version 13") && !strstr(file->data, "ok ");
	bool holds_json = strstr(file->data, "\"format\": \"pmucheck-");

	*record = (struct record){ .path = file->path };
	if (!file->size)
		return "the file is empty";
	if (is_lava_log(file)) {
		lava_log_unwrap(file);
	} else if (is_json(file->data)) {
		result_json_parse(record, file);
		settle(record);
		return NULL;
	}
	if (log_parse(record, file)) {
		settle(record);
		return NULL;
	}
	if (holds_json)
		die("%s:1: other text comes before the JSON result; the file must start with \"{\"",
		    file->path);
	return only_starts && file->line_number <= 3 ?
		       "the log is cut short in its first lines" :
		       "no pmucheck run in it; expected a --json file, or a log with the line "
		       "\"# pmucheck-format: 1\"";
}

void record_parse(struct record *record, struct textfile *file)
{
	const char *trouble = parse(record, file);

	file->line_number += !file->line_number;
	if (!trouble)
		return;
	record_free(record);
	textfile_reject(file, "%s", trouble);
}

void record_read(struct record *record, const char *path)
{
	struct textfile file;

	textfile_load_console(&file, path);
	record_parse(record, &file);
	free(file.data);
}

struct attempt {
	struct record *record;
	const char *path;
	struct textfile file;
	const char *trouble;
};

static void try_to_read(void *argument)
{
	struct attempt *attempt = argument;

	textfile_load_console(&attempt->file, attempt->path);
	attempt->trouble = parse(attempt->record, &attempt->file);
}

/* Its last words are not quoted: they may be a command line, or a prompt with the host's name. */
static char *why_never_ran(const struct textfile *file)
{
	if (!file->size)
		return xstrdup("its log is empty");
	return xasprintf("its log ends at line %u", file->line_number);
}

enum board_file record_read_board(struct record *record, const char *path)
{
	struct attempt attempt = { .record = record, .path = path };
	char *refusal = survive(try_to_read, &attempt), *cause = NULL;

	if (refusal) {
		*record = (struct record){ .path = path };
		drop_folder(refusal, after_prefix(refusal, path) ? strlen(path) : 0);
		cause = xasprintf("its result cannot be read: %s", refusal);
	} else if (attempt.trouble) {
		complain("%s:%u: %s", path, attempt.file.line_number ?: 1, attempt.trouble);
		cause = why_never_ran(&attempt.file);
	}
	if (cause)
		record_add_loss(record, (struct tag){ refusal ? TAG_NONE : TAG_NEVER_RAN,
						      .detail = cause });
	free(cause);
	free(attempt.file.data);
	if (!refusal)
		return attempt.trouble ? HAS_NO_RUN : HAS_RUN;
	free(refusal);
	return IS_UNREADABLE;
}
