/* SPDX-License-Identifier: GPL-2.0 */
/* Searches a file of /proc. For use inside a check. */
#ifndef PMUCHECK_LINES_H
#define PMUCHECK_LINES_H

/* The first line of @path that matches @glob; NULL if there is none, or no such file. */
const char *find_line(const char *path, const char *glob);

#endif
