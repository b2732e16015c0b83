/* SPDX-License-Identifier: GPL-2.0 */
/* The lines with which the kernel opens a report of its own defect. */
#ifndef PMUCHECK_SPLAT_H
#define PMUCHECK_SPLAT_H

#include "base/util.h"

/* In order of gravity. */
enum splat { NO_SPLAT, SPLAT_WARNING, SPLAT_OOPS, SPLAT_PANIC };

/* What the kernel message @text opens. */
enum splat splat_opened_by(const char *text);
/* "warning", "oops" or "panic" */
const char *splat_name(enum splat splat);
/* Takes the name of another program out of a splat's first line, in place. */
void splat_hide_task(char *text);

#endif
