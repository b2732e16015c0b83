/* SPDX-License-Identifier: GPL-2.0 */
/* What sets a pasted dump apart from a snapshot of ours: its tool's habits, and its gaps. */
#ifndef PMUCHECK_PASTE_H
#define PMUCHECK_PASTE_H

#include "capture.h"

/* Whether @line stands for lines that were left out, as "[...]" does. */
bool is_omission(const char *line);
/* The file that grep names in "binary file matches", cut out of @line; else NULL. */
char *unshown_file(char *line);
/* Cuts NUL bytes, or what `cat -v` shows for them, off the end of @value. Returns how many. */
size_t cut_padding(char *value);
/* Takes off what a tool put before every value: a space, or grep's line number. */
void paste_trim_values(struct capture *capture);
/* Marks each PMU of a sorted capture that does not look whole; or, with @all, every one. */
void paste_mark_partial(struct capture *capture, bool all);

#endif
