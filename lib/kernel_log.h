/* SPDX-License-Identifier: GPL-2.0 */
/* Notices the kernel's warnings, oopses and new taint. */
#ifndef PMUCHECK_KERNEL_LOG_H
#define PMUCHECK_KERNEL_LOG_H

#include "result.h"

/* Starts watching from now. Processes forked later share the place in the log. */
void kernel_log_watch(void);
/* Forgets what has happened so far. */
void kernel_log_mark(void);
/* Adds a finding for each splat since the mark. Returns whether there was one. */
bool kernel_log_collect(struct result *result);

#endif
