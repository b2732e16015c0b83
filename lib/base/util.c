// SPDX-License-Identifier: GPL-2.0
#include "util.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "printable.h"

int fatal_exit_code = EXIT_USAGE;

static jmp_buf *rescue;
static char message[2 * PATH_MAX];

static void put_message(const char *format, va_list args)
{
	vsnprintf(message, sizeof(message), format, args);
	fflush(stdout);
	fputs("pmucheck: ", stderr);
	put_printable(stderr, message);
	fputc('\n', stderr);
}

void complain(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_message(format, args);
	va_end(args);
}

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_message(format, args);
	va_end(args);
	if (!rescue)
		exit(fatal_exit_code);
	fflush(NULL); /* a stream in memory may write to the frames that are about to go */
	longjmp(*rescue, 1);
}

char *survive(void (*work)(void *), void *argument)
{
	static jmp_buf here;

	if (setjmp(here)) {
		rescue = NULL;
		return xstrdup(message);
	}
	rescue = &here;
	work(argument);
	rescue = NULL;
	return NULL;
}

void *allocated(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *unforked_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(allocated(memory == MAP_FAILED ? NULL : memory), size, MADV_WIPEONFORK);
	return memory;
}

void *grow_array(void *array, size_t count, size_t size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if (!(count & (count - 1)))
		array = allocated(realloc(array, (count ? 2 * count : 1) * size));
	memset((char *)array + count * size, 0, size);
	return array;
}

char *xstrdup(const char *text)
{
	return allocated(strdup(text));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return allocated(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}

void strings_add(struct strings *list, const char *text)
{
	*APPEND(list->items, list->count) = text;
}

bool strings_add_once(struct strings *list, const char *text)
{
	for_each(item, list->items, list->count)
		if (strcmp(*item, text) == 0)
			return false;
	strings_add(list, text);
	return true;
}

void strings_free(struct strings *list)
{
	for_each(item, list->items, list->count)
		free((void *)*item);
	free(list->items);
	*list = (struct strings){ 0 };
}

const char *after_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool glob_matches(const char *glob, const char *text)
{
	/* Each PMU is tried against every driver's row, and nearly all differ at once. */
	while (*glob == *text && (isalnum((unsigned char)*glob) || *glob == '_'))
		glob++, text++;
	return !isalnum((unsigned char)*glob) && fnmatch(glob, text, 0) == 0;
}

bool scan_digits(const char **cursor, unsigned int base, uint64_t *value)
{
	const char *start = *cursor;

	for (*value = 0; isxdigit((unsigned char)**cursor); ++*cursor) {
		int letter = tolower((unsigned char)**cursor);
		unsigned int digit = isdigit(letter) ? letter - '0' : letter - 'a' + 10;

		if (digit >= base)
			break;
		if (__builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, digit, value))
			return false;
	}
	return *cursor != start;
}

bool scan_number(const char **cursor, uint64_t *value)
{
	if (!after_prefix(*cursor, "0x"))
		return scan_digits(cursor, 10, value);
	*cursor += 2;
	return scan_digits(cursor, 16, value);
}

int parse_decimal(const char *text)
{
	uint64_t value;

	if (!text || !scan_digits(&text, 10, &value) || *text || value > INT_MAX)
		return -1;
	return (int)value;
}

void reserve_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_PATH);
}

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}
