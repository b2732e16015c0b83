// SPDX-License-Identifier: GPL-2.0
#include "console.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "model/snapshot.h"
#include "results/splat.h"
#include "results/tap.h"

#define DIGITS "0123456789"
/* A line that is still in pieces at this length is none of ours. */
#define MAX_JOINED_BYTES (1 << 20)
#define MAX_PIECES 64

static bool starts_tap(const char *text)
{
	const char *number;

	if (!strchr("#no1T", *text))
		return false;
	number = after_prefix(text, "ok ") ?: after_prefix(text, "not ok ");
	number = number ?: after_prefix(text, "1..");
	if (number)
		return isdigit((unsigned char)*number);
	if (after_prefix(text, "# "))
		return !after_prefix(text, "# SKIP") && !after_prefix(text, "# XFAIL");
	return after_prefix(text, "TAP version ");
}

/* The first place wins, so that text inside a comment can never pose as a result. */
static char *find_tap(char *line)
{
	for (; *line; line++)
		if (starts_tap(line))
			return line;
	return NULL;
}

/* Skips a prefix like the plan's: the same but for its digits. */
static char *skip_margin(const struct console *console, char *line)
{
	for (size_t i = 0; i < console->margin_length; i++) {
		char ours = console->margin[i], theirs = line[i];

		if (!theirs)
			return line + i;
		if (ours != theirs && !(strchr(" " DIGITS, ours) && strchr(" " DIGITS, theirs)))
			return line;
	}
	return line + console->margin_length;
}

/* Where a kernel message in @line opens a splat. Our own comments may quote one, and open none. */
static char *find_splat(char *line)
{
	char *start = find_kernel_stamp(line) ?: line;
	const char *end = find_tap(start);

	if (end && (*end != '#' || strstr(end, TAP_RUN_PREFIX)))
		end = NULL;
	for (char *at = start; *at && at != end; at++) {
		bool starts_word = at == start || at[-1] == ' ' || isupper((unsigned char)*at);

		if (starts_word && splat_opened_by(at))
			return at;
	}
	return NULL;
}

/* A program may print "Oops" too, but only the kernel numbers its own: "Oops: 0002 [#1]". */
static bool proves_death(const char *splat)
{
	return splat_opened_by(splat) == SPLAT_PANIC ||
	       (splat_opened_by(splat) == SPLAT_OOPS && strstr(splat, "[#"));
}

/* The panic that follows an oops is only its consequence. */
static void watch_for_crash(struct console *console, char *line)
{
	char *splat = find_splat(line);

	if (splat && !console->death_line && proves_death(splat))
		console->death_line = console->file->line_number;
	if (console->crash && splat_opened_by(console->crash) > SPLAT_WARNING)
		return;
	if (splat && (!console->crash || splat_opened_by(splat) > SPLAT_WARNING))
		console->crash = splat;
}

static char *next_line(struct console *console)
{
	char *line = console->held ?: textfile_next_raw(console->file);

	console->held = NULL;
	if (line)
		watch_for_crash(console, line);
	return line;
}

/* Whether @next stands alone, as when a logger merged two streams, and is no part of @piece. */
static bool is_new_line(char *piece, const char *next)
{
	return starts_tap(next) && find_tap(piece) && !ends_with(piece, "# ") &&
	       !ends_with(piece, SNAPSHOT_PREFIX);
}

/* The kernel writes whenever it likes. The rest of the line that it cut follows its own lines. */
static char *rejoin(struct console *console, char *start, const char *stamp)
{
	char *text = allocated(strndup(start, stamp - start)), *line, *longer;

	for (int pieces = 1; stamp && pieces < MAX_PIECES && strlen(text) < MAX_JOINED_BYTES;
	     pieces++) {
		do {
			line = next_line(console);
			if (!line)
				return text;
			start = skip_margin(console, line);
			stamp = find_kernel_stamp(start);
		} while (stamp == start && !find_tap(line));
		if (stamp == start || is_new_line(text, start)) {
			console->held = line;
			break;
		}
		longer = xasprintf("%s%.*s", text,
				   (int)(stamp ? (size_t)(stamp - start) : strlen(start)), start);
		free(text);
		text = longer;
	}
	return text;
}

const char *console_next(struct console *console)
{
	for (;;) {
		char *line, *body, *stamp, *tap;

		free(console->joined);
		console->joined = NULL;
		line = next_line(console);
		if (!line)
			return NULL;
		body = skip_margin(console, line);
		tap = find_tap(line);
		stamp = find_kernel_stamp(tap && tap < body ? tap : body);
		/* Before a stamp stands either a piece of our line, or a logger's prefix. */
		if (tap && stamp && stamp < tap)
			stamp = find_kernel_stamp(tap);
		if (stamp && stamp > body) {
			console->joined = rejoin(console, tap && tap < body ? tap : body, stamp);
			tap = find_tap(console->joined);
		} else if (tap && (after_prefix(tap, "1..") || after_prefix(tap, "# 1.."))) {
			console->margin = line;
			console->margin_length = tap - line;
		}
		if (!tap)
			continue;
		while (after_prefix(tap, "# ") && starts_tap(tap + 2))
			tap += 2;
		return textfile_trim(tap);
	}
}
