/* SPDX-License-Identifier: GPL-2.0 */
/* The known loops, on memory that is sized for this CPU's caches. */
#ifndef PMUCHECK_ACCURACY_WORK_H
#define PMUCHECK_ACCURACY_WORK_H

#include "probes/probe.h"
#include "workloads/known.h"

#define WORK_ROUNDS 50000

enum work {
	SPIN,
	TAKEN_BRANCHES,
	RANDOM_BRANCHES,
	STORES_IN_L1,
	CHASE_IN_L1,
	CHASE_PAST_L1,
	CHASE_IN_L2,
	CHASE_PAST_L2,
	CHASE_IN_L3,
	CHASE_IN_MEMORY,
	PAGE_TO_PAGE,
	STREAM,
	NR_WORKS
};

struct prepared {
	const char *name;
	const struct known_loop *loop;
	struct buffer buffer;
	size_t line;
	const char *obstacle; /* why it cannot run here */
};

/* Moves to @cpu, and forgets what was prepared for another. */
void work_on(int cpu);
struct prepared *prepare(enum work work);
void run_work(struct prepared *work, unsigned long rounds);
/* What the disabled, pinned event behind @fd counts in WORK_ROUNDS rounds. */
uint64_t count_work(const struct probe *probe, int fd, struct prepared *work);

#endif
