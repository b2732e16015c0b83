/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation, fatal errors and small string helpers. */
#ifndef PMUCHECK_UTIL_H
#define PMUCHECK_UTIL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PMUCHECK_VERSION "1.1"

/* kselftest's exit codes, and one for bad usage or unreadable input. */
enum { EXIT_PASSED = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_NOTHING_CHECKED = 4 };

#define OUT_OF_DESCRIPTORS "out of file descriptors; raise the limit with ulimit -n"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#define NORETURN __attribute__((noreturn))

/* Adds a zeroed element to a heap array and yields its address. */
#define APPEND(array, count) \
	((array) = grow_array(array, count, sizeof(*(array))), &(array)[(count)++])

#define for_each(item, array, count)                                                           \
	for (__typeof__(*(array)) *item = (array); (size_t)(item - (array)) < (size_t)(count); \
	     item++)

struct strings {
	const char **items;
	size_t count;
};

/* What die() exits with. */
extern int fatal_exit_code;

NORETURN PRINTF_LIKE(1) void die(const char *format, ...);
/* The same message, without the end. */
PRINTF_LIKE(1) void complain(const char *format, ...);
/*
 * Calls @work, and comes back if that dies: with the message, as a heap string; else NULL. What
 * @work had allocated is then lost.
 */
char *survive(void (*work)(void *), void *argument);
void *allocated(void *memory) __attribute__((returns_nonnull));
/* Zeros, as it is again in a child. So a fork costs no fault at the next write to it. */
void *unforked_memory(size_t size);
void *grow_array(void *array, size_t count, size_t size);
char *xstrdup(const char *text);
PRINTF_LIKE(1) char *xasprintf(const char *format, ...);
char *xvasprintf(const char *format, va_list args);
void strings_add(struct strings *list, const char *text);
/* Returns false, and adds nothing, if the list has such a text. */
bool strings_add_once(struct strings *list, const char *text);
/* For a list of heap strings. */
void strings_free(struct strings *list);

/* The text after @prefix, or NULL if @text does not start with it. */
const char *after_prefix(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
bool glob_matches(const char *glob, const char *text);

/* Reads digits in @base at *@cursor and moves past them. Takes no sign, space or prefix. */
bool scan_digits(const char **cursor, unsigned int base, uint64_t *value);
/* The same for a decimal or 0x number, as perf reads it. */
bool scan_number(const char **cursor, uint64_t *value);
/* The whole of @text as a decimal number up to INT_MAX; -1 if it is anything else, or NULL. */
int parse_decimal(const char *text);

/* Fills any of descriptors 0 to 2 that is closed, so that nothing of ours lands there. */
void reserve_standard_descriptors(void);
uint64_t monotonic_ns(void);

#endif
