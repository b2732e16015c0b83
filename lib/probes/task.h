/* SPDX-License-Identifier: GPL-2.0 */
/* Another task, which does nothing but what it is told. For use inside a check. */
#ifndef PMUCHECK_TASK_H
#define PMUCHECK_TASK_H

#include "await.h"

struct task {
	const struct pmu *pmu;
	pid_t pid; /* of the first */
	int orders, answers;
	int output; /* after an exec */
};

enum successor { NEW_PROCESS, NEW_THREAD };

struct task start_task(const struct pmu *pmu);
/* The task makes a successor, which takes the orders from now on. It exits, or waits for its
 * thread. */
void hand_on(const struct task *task, enum successor successor);
/* It runs a new program, which lives until end_task(), and takes no more orders. */
void exec_task(const struct task *task);
/* Returns once all of it has exited. */
void end_task(const struct task *task);

/* As counts_within(), with the work in @task. */
bool task_counts_within(const struct task *task, const struct probe *probe, int fd,
			struct timeout timeout);
void require_task_counts(const struct task *task, const struct probe *probe, int fd,
			 const char *offender);
void require_task_uncounted(const struct task *task, const struct probe *probe, int fd,
			    const char *offender);
/* Whether poll() reports that the event's task is gone, within that time. It needs a ring. */
bool hangs_up(int fd, int timeout_ms);

/* Their findings also name the line that called them. */
#define require_task_counts(...) FROM_HERE(require_task_counts(__VA_ARGS__))
#define require_task_uncounted(...) FROM_HERE(require_task_uncounted(__VA_ARGS__))

#endif
