/* SPDX-License-Identifier: GPL-2.0 */
/* Notices the kernel's warnings and oopses, whenever they happen, and makes each an error. */
#ifndef PMUCHECK_KERNEL_LOG_H
#define PMUCHECK_KERNEL_LOG_H

#include "results/result.h"

#define WHILE_READING "while sysfs was read"
#define BETWEEN_RULES "between rules"

/* A descriptor for the log from its start, or -1 and errno. */
int kernel_log_open(void);
/* The kernel's own next line, valid until the next call; NULL at the end. */
const char *kernel_log_next(int log);

/* Starts watching, unless we already are. Without this, the calls below see nothing. */
void kernel_log_watch(void);
/* Takes note of what has happened so far. What happens from now on does so in @phase. */
void kernel_log_poll(const char *phase);
/* Names a rule that will run beside the next. The first is task 1 to splat_sign_task(). */
void kernel_log_add_company(const char *name);
/* Like kernel_log_poll(), as a live rule starts. */
void kernel_log_begin_rule(void);
/* Whether there has been one that no result has yet been given. */
bool kernel_log_has_splat(void);
/* Takes note of other harm that the kernel did outside any rule. Takes over @cause. */
void kernel_log_add_trouble(char *cause);
/*
 * If anything has been noted since the last call, makes @result an error that describes it.
 * What happens between live rules is noted before the next, or at a result that @is_last.
 */
void kernel_log_judge(struct result *result, bool is_last);

#endif
