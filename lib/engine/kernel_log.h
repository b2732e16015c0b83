/* SPDX-License-Identifier: GPL-2.0 */
/* Notices the kernel's warnings, oopses and new taint. */
#ifndef PMUCHECK_KERNEL_LOG_H
#define PMUCHECK_KERNEL_LOG_H

#include "results/result.h"

/* A descriptor for the log from its start, or -1 and errno. */
int kernel_log_open(void);
/* The kernel's own next line, valid until the next call; NULL at the end. */
const char *kernel_log_next(int log);

/* Starts watching from now. Processes forked later share the place in the log. */
void kernel_log_watch(void);
/* Forgets what has happened so far. */
void kernel_log_mark(void);
/* Adds a finding for each splat since the mark. Returns whether there was one. */
bool kernel_log_collect(struct result *result);

#endif
