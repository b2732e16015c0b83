/* SPDX-License-Identifier: GPL-2.0 */
/* Errnos are stored by name, since their numbers differ between architectures. */
#ifndef PMUCHECK_ERRNO_NAMES_H
#define PMUCHECK_ERRNO_NAMES_H

/* "EINVAL", or "errno 524" */
const char *errno_name(int error);
/* The errno whose name @text starts with, or 0. */
int errno_named(const char *text);

#endif
