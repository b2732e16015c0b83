// SPDX-License-Identifier: GPL-2.0
/*
 * An entry with no offender waives every offender, so most slips of an editor would widen a waiver.
 * A line that has two readings is therefore refused.
 */
#include "known_parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/escape.h"
#include "results/result_name.h"

#define VERSION 1
#define GLOB_BYTES RESULT_NAME_BYTES "*?[]!^"
#define BLANKS " \t"

enum line_kind { OTHER_LINE, ENTRY_LINE, OFFENDER_LINE };

struct reader {
	struct textfile *file;
	struct known *known;
	struct waiver *entry; /* this file's latest, or NULL */
	size_t entry_indent;
	enum line_kind previous;
	/* These are line numbers, or 0. */
	unsigned int doubtful_entry; /* .entry, if it may be the rest of a wrapped reason */
	unsigned int commented_entry; /* since .entry */
	bool surely_commented; /* and that comment is no prose */
	unsigned int pasted_for_entry, pasted_for_next; /* "# offender:" */
};

static NORETURN void reject_at(const struct reader *reader, unsigned int line, const char *cause)
{
	die("%s:%u: %s", reader->file->path, line, cause);
}

/* Whether @text starts with a word that could be the glob of our results. */
static bool starts_with_glob(const char *text, bool needs_dot)
{
	char *word = allocated(strndup(text, strspn(text, GLOB_BYTES)));
	const char *dot = strchr(word, '.');
	bool found = starts_with_suite(word) &&
		     (dot ? dot[1] : !needs_dot && strchr(BLANKS, text[strlen(word)]));

	free(word);
	return found;
}

/* Whether @text starts with "offender:", however that is spelled. */
static bool starts_with_key(const char *text)
{
	if (strncasecmp(text, "offender", strlen("offender")) != 0)
		return false;
	text += strlen("offender");
	text += strspn(text, "sS()" BLANKS);
	return *text == ':' || *text == '=';
}

static bool holds_key(const char *text)
{
	while (*text && !starts_with_key(text))
		text++;
	return *text;
}

static bool is_lone_offender(const char *reason)
{
	return !strpbrk(reason, BLANKS) &&
	       (after_prefix(reason, "events/") || after_prefix(reason, "format/") ||
		after_prefix(reason, "caps/"));
}

static void read_comment(struct reader *reader, const char *line)
{
	const char *text = line + strspn(line, "#" BLANKS);
	unsigned int number = reader->file->line_number;

	textfile_is_version_line(reader->file, line, "known", VERSION);
	if (starts_with_key(text + strspn(text, "-*" BLANKS))) {
		if (reader->surely_commented)
			return;
		reader->pasted_for_entry = reader->pasted_for_entry ?: number;
		/* In TAP the offenders come before the name. */
		if (reader->previous == OTHER_LINE)
			reader->pasted_for_next = reader->pasted_for_next ?: number;
		return;
	}
	if (after_prefix(text, "expected:") && !reader->surely_commented)
		reader->pasted_for_next = reader->pasted_for_next ?: reader->pasted_for_entry;
	if (starts_with_glob(text, false)) {
		reader->commented_entry = number;
		reader->surely_commented = starts_with_glob(text, true);
	}
	reader->previous = OTHER_LINE;
}

static void read_offender(struct reader *reader, const char *text)
{
	text += strspn(text, BLANKS);
	if (!reader->entry || !*text)
		textfile_reject(reader->file, "\"offender: TEXT\" needs its text, and a "
					      "\"GLOB reason\" line before it");
	if (reader->commented_entry)
		textfile_reject(reader->file,
				"line %u looks like a commented-out entry, so this offender would "
				"join %s; comment it out too, or move that line",
				reader->commented_entry, reader->entry->glob);
	if (reader->doubtful_entry)
		reject_at(reader, reader->doubtful_entry,
			  "this names no suite; if it is the rest of a reason, join the two lines");
	known_add_offender(reader->known, text);
	reader->previous = OFFENDER_LINE;
}

static bool is_date(const char *text)
{
	struct tm day = { 0 };
	char again[sizeof("2000-01-01")] = "";

	/* timegm() would turn February 30 into a day of March. */
	if (strptime(text, "%Y-%m-%d", &day) && timegm(&day) >= 0)
		strftime(again, sizeof(again), "%F", &day);
	return strcmp(text, again) == 0;
}

/* Returns whether @line is "owner:", "ticket:" or "expires:". */
static bool read_detail(struct reader *reader, const char *line)
{
	size_t length = strcspn(line, ":");
	enum waiver_detail kind = 0;
	const char *text;

	while (kind < NR_WAIVER_DETAILS && (length != strlen(waiver_keys[kind]) ||
					    strncasecmp(line, waiver_keys[kind], length) != 0))
		kind++;
	if (kind == NR_WAIVER_DETAILS || !line[length])
		return false;
	text = line + length + 1 + strspn(line + length + 1, BLANKS);
	if (!reader->entry || !*text)
		textfile_reject(reader->file,
				"\"%s: TEXT\" needs its text, and a \"GLOB reason\" line before it",
				waiver_keys[kind]);
	if (reader->surely_commented)
		textfile_reject(reader->file,
				"line %u looks like a commented-out entry, so this would join %s; "
				"comment it out too",
				reader->commented_entry, reader->entry->glob);
	if (reader->entry->details[kind])
		textfile_reject(reader->file, "%s has \"%s:\" already", reader->entry->glob,
				waiver_keys[kind]);
	if (kind == WAIVER_EXPIRES && !is_date(text))
		textfile_reject(reader->file, "\"%s\" is no date; write it as YYYY-MM-DD", text);
	if (holds_key(text))
		textfile_reject(reader->file, "give the offender a line of its own");
	reader->entry->details[kind] = printable_copy(text);
	reader->previous = OFFENDER_LINE;
	return true;
}

static void end_entry(const struct reader *reader)
{
	if (reader->entry && reader->pasted_for_entry && !reader->entry->nr_offenders)
		reject_at(reader, reader->pasted_for_entry,
			  "\"# offender:\" is a comment, so the entry beside it would waive every "
			  "offender; put it below its entry without the \"#\", or delete it");
}

static bool is_bullet(const char *glob, const char *reason, bool indented)
{
	const char *first_word_end = reason + strcspn(reason, BLANKS);
	const char *offender_sign = strpbrk(reason, "/{");

	if (glob[strspn(glob, "*")])
		return !glob[strspn(glob, "-.0123456789")] && strchr("-.", glob[strlen(glob) - 1]);
	return indented || starts_with_glob(reason, false) ||
	       starts_with_glob(reason + strspn(reason, "`'\"*[]" BLANKS), true) ||
	       (offender_sign && offender_sign < first_word_end);
}

/* A name of a suite that we do not have is only stale: the list may serve a later release too. */
static bool is_name_like(const char *glob)
{
	return !ends_with(glob, ".") &&
	       (starts_with_suite(glob) || (isalpha((unsigned char)*glob) && strchr(glob, '.')));
}

/* "events" and "groups" are suites, and are words too. */
static bool may_continue_reason(const struct reader *reader, const char *glob, bool indented)
{
	if (reader->previous != ENTRY_LINE || starts_with_glob(glob, true))
		return false;
	return indented || (!strpbrk(glob, ".*") && strchr(reader->entry->glob, '.'));
}

static void check_entry(const struct reader *reader, const char *glob, const char *reason,
			bool indented)
{
	const struct textfile *file = reader->file;

	if (strcmp(glob, "ok") == 0 || (strcmp(glob, "not") == 0 && after_prefix(reason, "ok ")))
		textfile_reject(file, "this is a line of TAP; keep its name, and add a reason");
	if (strncasecmp(glob, "offender", strlen("offender")) == 0)
		textfile_reject(file, "expected \"offender: TEXT\", spelled so, one to a line");
	if (ends_with(glob, ":") && !strchr(glob, '.'))
		textfile_reject(file,
				"\"%s\" is none of offender:, owner:, ticket: and expires:, and no "
				"result name",
				glob);
	if (is_bullet(glob, reason, indented))
		textfile_reject(file, "\"%s\" looks like a bullet; remove it%s", glob,
				*glob == '*' ? ", or write *.*.* to waive every result" : "");
	if (glob[strspn(glob, GLOB_BYTES)] || !is_name_like(glob))
		textfile_reject(file,
				"\"%s\" is no result name or glob; expected \"GLOB reason\", all "
				"on one line",
				glob);
	if (may_continue_reason(reader, glob, indented))
		textfile_reject(
			file,
			"\"%s\" may be the rest of the reason above; join the two lines, or "
			"put an empty line between them",
			glob);
	if (!*reason)
		textfile_reject(file, "%s has no reason; expected \"GLOB reason\"", glob);
	if (*reason == '.' && !is_result_name(glob) && strchr(glob, '.') == strrchr(glob, '.'))
		textfile_reject(file, "a space may cut this name short at \"%s\"", glob);
	if (holds_key(reason) || is_lone_offender(reason))
		textfile_reject(file, "an offender here would be part of the reason; give it a "
				      "line of its own");
}

static void read_entry(struct reader *reader, char *glob, size_t indent)
{
	const char *reason = textfile_split(glob);
	unsigned int number = reader->file->line_number;
	bool doubtful = reader->previous == ENTRY_LINE && !starts_with_suite(glob);
	struct waiver *entry;
	char *path;

	check_entry(reader, glob, reason, reader->entry && indent > reader->entry_indent);
	end_entry(reader);
	path = printable_copy(reader->file->path);
	entry = known_add(reader->known, glob, reason);
	entry->place = xasprintf("%s:%u", basename(path), number);
	free(path);
	*reader = (struct reader){
		.file = reader->file,
		.known = reader->known,
		.entry = entry,
		.entry_indent = indent,
		.previous = ENTRY_LINE,
		.doubtful_entry = doubtful ? number : 0,
		.pasted_for_entry = reader->pasted_for_next,
	};
}

void known_parse(struct known *known, struct textfile *file)
{
	struct reader reader = { .file = file, .known = known };
	char *raw;

	textfile_expect_version(file, "known", VERSION);
	while ((raw = textfile_next_raw(file))) {
		char *line = textfile_trim(raw);

		if (!*line) {
			reader.previous = OTHER_LINE;
			reader.surely_commented = false;
		} else if (*line == '#') {
			read_comment(&reader, line);
		} else if (after_prefix(line, "offender:")) {
			read_offender(&reader, after_prefix(line, "offender:"));
		} else if (!read_detail(&reader, line)) {
			read_entry(&reader, line, line - raw);
		}
	}
	end_entry(&reader);
}
