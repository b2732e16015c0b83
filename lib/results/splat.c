// SPDX-License-Identifier: GPL-2.0
#include "splat.h"

#include <string.h>

/* With the mark that follows it. */
#define TASK_NAME_BYTES 16

/* The first match wins. Drivers also log a plain line when they refuse an event; that is none. */
static const struct {
	const char *opening;
	enum splat splat;
} openings[] = {
	{ "Kernel panic - ", SPLAT_PANIC },
	{ "BUG: kernel NULL ", SPLAT_OOPS },
	{ "BUG: Kernel NULL ", SPLAT_OOPS },
	{ "BUG: unable to handle ", SPLAT_OOPS },
	{ "BUG: Unable to handle ", SPLAT_OOPS },
	{ "kernel BUG ", SPLAT_OOPS },
	{ "Oops", SPLAT_OOPS },
	{ "Internal error: ", SPLAT_OOPS },
	{ "Unable to handle ", SPLAT_OOPS },
	{ "general protection fault", SPLAT_OOPS },
	{ "Kernel attempted to ", SPLAT_OOPS },
	{ "WARNING: ", SPLAT_WARNING },
	{ "BUG: ", SPLAT_WARNING },
	{ "[ BUG: ", SPLAT_WARNING },
	{ "UBSAN: ", SPLAT_WARNING },
	{ "watchdog: BUG: ", SPLAT_WARNING },
	{ "unchecked MSR access", SPLAT_WARNING },
	{ "INFO: task ", SPLAT_WARNING },
	{ "rcu: INFO: ", SPLAT_WARNING },
};

enum splat splat_opened_by(const char *text)
{
	for_each(row, openings, COUNT_OF(openings))
		if (after_prefix(text, row->opening))
			return row->splat;
	return NO_SPLAT;
}

/* A task is printed as its name, a mark and its PID. The name may hold that mark too. */
static const struct {
	const char *before;
	char mark;
} tasks[] = {
	{ "INFO: task ", ':' },	     { "s! [", ':' },	      { "while atomic: ", '/' },
	{ "] code: ", '/' },	     { ", CPU#", '/' },	      { " on CPU#", '/' },
	{ "lock or atomic: ", '/' }, { " in process ", ' ' },
};

static bool may_be_named(const char *task)
{
	return after_prefix(task, "pmucheck") || after_prefix(task, "swapper") ||
	       after_prefix(task, "kworker");
}

void splat_hide_task(char *text)
{
	for_each(task, tasks, COUNT_OF(tasks)) {
		char *name = strstr(text, task->before), *end;

		if (!name)
			continue;
		name += strlen(task->before);
		if (ends_with(task->before, "#"))
			name += strspn(name, "0123456789:, ");
		end = memrchr(name, task->mark, strnlen(name, TASK_NAME_BYTES));
		if (end && end > name && !may_be_named(name)) {
			*name = '?';
			memmove(name + 1, end, strlen(end) + 1);
		}
	}
}

const char *splat_name(enum splat splat)
{
	static const char *const names[] = {
		[SPLAT_WARNING] = "warning",
		[SPLAT_OOPS] = "oops",
		[SPLAT_PANIC] = "panic",
	};

	return names[splat];
}
