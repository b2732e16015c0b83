/* SPDX-License-Identifier: GPL-2.0 */
/* A child process whose output is read by the line, and that is never waited for without end. */
#ifndef PMUCHECK_CHILD_H
#define PMUCHECK_CHILD_H

#include <sys/types.h>

#include "base/util.h"

struct child {
	pid_t pid;
	int output; /* its stdout and stderr */
	int input[2]; /* its stdin; we keep both ends, so that writing never raises SIGPIPE */
	char *buffer;
	size_t size, start, end;
};

enum child_event { CHILD_LINE, CHILD_CLOSED, CHILD_TIMED_OUT, CHILD_STOP_REQUESTED };

/* Like fork(): returns true in the child. In the parent, a pid of -1 means failure, with errno. */
bool child_fork(struct child *child);
/* *@line is valid until the next call. */
enum child_event child_read_line(struct child *child, uint64_t deadline_ns, const char **line);
bool child_has_exited(const struct child *child);
/*
 * Ends the child: lets it exit if @expect_exit, else asks with SIGTERM; after @grace_ms, kills
 * it and all that it started. Returns its wait status, or -1 if it outlived SIGKILL.
 */
int child_end(struct child *child, bool expect_exit, int grace_ms);
/* "was killed by signal 11 (Segmentation fault)" and the like, as a heap string. */
char *describe_status(int status);
/* Why @who gave no answer, as a heap string. @last_words may be NULL. */
char *describe_loss(const char *who, enum child_event event, int status, int timeout_ms,
		    const char *last_words);
uint64_t deadline_after(int milliseconds);

#endif
