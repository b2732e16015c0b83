/* SPDX-License-Identifier: GPL-2.0 */
/* The snapshot format, and the grep output that it extends: see docs/formats.md. */
#ifndef PMUCHECK_SNAPSHOT_H
#define PMUCHECK_SNAPSHOT_H

#include <stdio.h>

#include "base/textfile.h"
#include "capture.h"

/* What --embed-snapshot puts before each line of a log. */
#define SNAPSHOT_PREFIX "# snapshot: "

void snapshot_read(struct capture *capture, const char *path);
/* The same for text already in memory. The capture takes over file->data. */
void snapshot_parse(struct capture *capture, struct textfile *file);
/* Starts each line with @prefix. */
void snapshot_write(const struct capture *capture, FILE *out, const char *prefix);

#endif
