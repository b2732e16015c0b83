/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a text file that a person saved or pasted, line by line. */
#ifndef PMUCHECK_TEXTFILE_H
#define PMUCHECK_TEXTFILE_H

#include "util.h"

#define MAX_TEXT_BYTES (96 << 20)
#define MAX_TEXT_LINES 2500000
#define PADDING_MARK '\x1a'

struct textfile {
	const char *path;
	char *data; /* on the heap; lines point into it */
	char *next;
	size_t size;
	unsigned int line_number;
	bool ends_mid_line; /* the line last read had no line end */
};

/* Reads all of @path ("-" is standard input). Dies if it is unreadable, binary or too large. */
void textfile_load(struct textfile *file, const char *path);
/* The same, but drops NUL bytes, which a serial line and a crashed file system both leave. */
void textfile_load_console(struct textfile *file, const char *path);
/* The same, but NUL bytes may end a line, and each becomes a PADDING_MARK. */
void textfile_load_padded(struct textfile *file, const char *path);
/* The next line, less its byte-order mark, colours, indentation and mail quoting; else NULL. */
char *textfile_next(struct textfile *file);
/* Its two halves: the next line less its colours, and the trimming. */
char *textfile_next_raw(struct textfile *file);
char *textfile_trim(char *line);
/* Whether @line is "# pmucheck @kind N". Dies if N is not @version. */
bool textfile_is_version_line(const struct textfile *file, const char *line, const char *kind,
			      int version);
/* Reads up to the line "# pmucheck @kind @version". Dies if anything but comments comes first. */
void textfile_expect_version(struct textfile *file, const char *kind, int version);
/* Ends @line after its first word, and returns the rest. */
char *textfile_split(char *line);
/* Where a kernel message starts: "[   12.345678]", perhaps after a level such as "<6>". */
char *find_kernel_stamp(char *line);
/* Dies, naming the file and the line last read. */
NORETURN PRINTF_LIKE(2) void textfile_reject(const struct textfile *file, const char *format, ...);

#endif
