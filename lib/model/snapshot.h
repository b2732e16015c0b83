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
void snapshot_write(const struct capture *capture, FILE *out);
/* The same for a log: with SNAPSHOT_PREFIX, and a checksum. */
void snapshot_embed(const struct capture *capture, FILE *out);

/* Starts zeroed, and takes each line of an embedded snapshot without its prefix. */
struct snapshot_sum {
	uint64_t found, stated;
	bool is_stated, has_cut_line;
};

void snapshot_sum_line(struct snapshot_sum *sum, const char *line);
bool snapshot_is_damaged(const struct snapshot_sum *sum);

#endif
