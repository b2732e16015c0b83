/* SPDX-License-Identifier: GPL-2.0 */
/* Fills a capture from the running system, or from a folder that holds sys/ and proc/. */
#ifndef PMUCHECK_SYSROOT_H
#define PMUCHECK_SYSROOT_H

#include "capture.h"

/*
 * @root is NULL for the running system. The events/ folder of a PMU is left unread if
 * @wants_events is given and declines the PMU's name; so is a file whose path @may_read declines.
 */
void sysroot_read(struct capture *capture, const char *root, bool (*wants_events)(const char *),
		  bool (*may_read)(const char *));
/* Whether @path, outside the PMU folders, belongs in a capture. */
bool is_system_file(const char *path);

#endif
