// SPDX-License-Identifier: GPL-2.0
#include "textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHUNK (1 << 16)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DIGITS "0123456789"
#define MARGIN " \t>|"
#define NO_BREAK_SPACE "\xc2\xa0"
/* An attribute has at most a page. */
#define MAX_PADDING (1 << 16)

enum nul_bytes { REFUSED, DROPPED, PAD_LINES };

static size_t drop_nuls(char *bytes, size_t size)
{
	size_t kept = 0;

	for (size_t i = 0; i < size; i++)
		if (bytes[i])
			bytes[kept++] = bytes[i];
	return kept;
}

static NORETURN void reject_binary(const char *path)
{
	die("%s: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text", path);
}

/* @bytes may end within the padding. The marks that this leaves before them say how long it is. */
static void mark_padding(const struct textfile *file, char *bytes, size_t size)
{
	for (char *end = bytes + size, *at = bytes; (at = memchr(at, '\0', end - at));) {
		const char *start = at;

		while (start > file->data && start[-1] == PADDING_MARK)
			start--;
		while (at < end && !*at)
			*at++ = PADDING_MARK;
		if (at - start > MAX_PADDING || (at < end && !strchr("\r\n", *at)) ||
		    !memchr(file->data, ':', start - file->data))
			reject_binary(file->path);
	}
}

static void load(struct textfile *file, const char *path, enum nul_bytes nuls)
{
	int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	size_t capacity = 0, total = 0;
	ssize_t got;

	*file = (struct textfile){ .path = path };
	if (fd < 0)
		die("%s: %s", path, strerror(errno));
	do {
		if (file->size + CHUNK >= capacity) {
			capacity = 2 * (capacity + CHUNK);
			file->data = allocated(realloc(file->data, capacity));
		}
		got = read(fd, file->data + file->size, CHUNK);
		if (got < 0)
			die("%s: %s", path, strerror(errno));
		if (nuls == PAD_LINES)
			mark_padding(file, file->data + file->size, got);
		if (nuls == REFUSED && memchr(file->data + file->size, '\0', got))
			reject_binary(path);
		file->size +=
			nuls == DROPPED ? drop_nuls(file->data + file->size, got) : (size_t)got;
		total += got;
		if (total > MAX_TEXT_BYTES)
			die("%s: larger than the limit of %d MiB", path, MAX_TEXT_BYTES >> 20);
	} while (got);
	close(fd);
	file->data[file->size] = '\0';
	file->next = file->data;
}

void textfile_load(struct textfile *file, const char *path)
{
	load(file, path, REFUSED);
}

void textfile_load_console(struct textfile *file, const char *path)
{
	load(file, path, DROPPED);
}

void textfile_load_padded(struct textfile *file, const char *path)
{
	load(file, path, PAD_LINES);
}

/* Undoes what a terminal or a web page does to text: colours, and no-break spaces. */
static void make_plain(char *line)
{
	char *out = strpbrk(line, "\033\xc2");

	if (!out)
		return;
	for (const char *in = out; *in;) {
		if (after_prefix(in, "\033[")) {
			in += 2 + strspn(in + 2, "0123456789;?");
			in += *in != '\0';
		} else if (after_prefix(in, NO_BREAK_SPACE)) {
			in += strlen(NO_BREAK_SPACE);
			*out++ = ' ';
		} else {
			*out++ = *in++;
		}
	}
	*out = '\0';
}

char *textfile_trim(char *line)
{
	char *end = line + strlen(line);

	for (line += strspn(line, MARGIN); after_prefix(line, BYTE_ORDER_MARK);
	     line += strspn(line, MARGIN))
		line += strlen(BYTE_ORDER_MARK);
	while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';
	return line;
}

char *textfile_next_raw(struct textfile *file)
{
	char *line = file->next, *end = line + strcspn(line, "\r\n");
	size_t returns = strspn(end, "\r");

	if (!*line)
		return NULL;
	if (++file->line_number > MAX_TEXT_LINES)
		textfile_reject(file, "more than the limit of %d lines", MAX_TEXT_LINES);
	/* A serial console may end a line with CR CR LF, and an old Mac with CR alone. */
	file->next = end[returns] == '\n' ? end + returns + 1 : end + (returns > 0);
	file->ends_mid_line = !*end;
	*end = '\0';
	make_plain(line);
	return line;
}

char *textfile_next(struct textfile *file)
{
	char *line = textfile_next_raw(file);

	return line ? textfile_trim(line) : NULL;
}

char *textfile_split(char *line)
{
	char *end = line + strcspn(line, " \t"), *rest = end + strspn(end, " \t");

	*end = '\0';
	return rest;
}

char *find_kernel_stamp(char *line)
{
	for (char *at = line; (at = strchr(at, '[')); at++) {
		const char *dot = at + 1 + strspn(at + 1, " " DIGITS);

		if (*dot != '.' || strspn(dot + 1, DIGITS) != 6 || dot[7] != ']')
			continue;
		return at - line >= 3 && at[-3] == '<' && at[-1] == '>' ? at - 3 : at;
	}
	return NULL;
}

bool textfile_is_version_line(const struct textfile *file, const char *line, const char *kind,
			      int version)
{
	char *copy = xstrdup(line), *program = textfile_split(copy),
	     *what = textfile_split(program);
	int stated = parse_decimal(textfile_split(what));
	bool matches = *copy == '#' && strcmp(program, "pmucheck") == 0 &&
		       strcmp(what, kind) == 0 && stated >= 0;

	free(copy);
	if (matches && stated != version)
		textfile_reject(file, "%s version %d; this pmucheck reads version %d", kind, stated,
				version);
	return matches;
}

static bool has_later_version_line(const struct textfile *file, const char *kind)
{
	char *words = xasprintf("# pmucheck %s ", kind);
	bool found = strstr(file->next, words);

	free(words);
	return found;
}

void textfile_expect_version(struct textfile *file, const char *kind, int version)
{
	const char *line;

	while ((line = textfile_next(file)) && (!*line || *line == '#'))
		if (textfile_is_version_line(file, line, kind, version))
			return;
	file->line_number += !file->line_number;
	if (line && has_later_version_line(file, kind))
		textfile_reject(
			file,
			"the lines were sorted or moved; \"# pmucheck %s %d\" must come first",
			kind, version);
	textfile_reject(file, "%sexpected \"# pmucheck %s %d\" as the first line",
			file->size ? "" : "the file is empty; ", kind, version);
}

void textfile_reject(const struct textfile *file, const char *format, ...)
{
	char cause[512];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	die("%s:%u: %s", file->path, file->line_number, cause);
}
