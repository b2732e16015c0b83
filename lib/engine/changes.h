/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Changes to system state, such as a sysctl or a CPU taken offline. The record is shared between
 * a suite and its checks, so that whichever survives can undo them.
 */
#ifndef PMUCHECK_CHANGES_H
#define PMUCHECK_CHANGES_H

#include "base/util.h"

void changes_init(void);
/* Reads the first line of a sysctl or sysfs file as it is now. Returns 0 or an errno. */
int read_setting(const char *path, char *value, size_t size);
/* Writes @value to @path, remembering what was there. Returns 0 or an errno. */
int change_setting(const char *path, const char *value);
/* The same where writing @value to @opposite undoes it, as with a driver's unbind and bind. */
int change_by_pair(const char *path, const char *opposite, const char *value);
/* For a write that leaves nothing to undo. */
int write_setting(const char *path, const char *value);
/* The path of a change that has not been undone, or NULL. */
const char *changes_pending(void);
/* Safe in a signal handler. What cannot be restored stays pending, and gives false. */
bool changes_undo(void);

#endif
