/* SPDX-License-Identifier: GPL-2.0 */
/* Loops whose every round does a known number of things. No count of rounds may be 0. */
#ifndef PMUCHECK_WORKLOADS_KNOWN_H
#define PMUCHECK_WORKLOADS_KNOWN_H

#include "base/util.h"

enum loop { LOOP_SPIN, LOOP_BRANCH, LOOP_GUESS, LOOP_STORE, LOOP_CHASE, LOOP_STRIDE, NR_LOOPS };
enum quantity { ROUNDS, INSTRUCTIONS, BRANCHES, LOADS, STORES, NR_QUANTITIES };

/* Enough for LOOP_STORE. */
#define LEAST_BUFFER 4096

/* The memory that a loop works on. Its size is a power of two. */
struct buffer {
	char *bytes;
	size_t size;
	size_t stride; /* of LOOP_STRIDE, which loads a word at each multiple, round and round */
	void *link; /* where LOOP_CHASE goes on */
};

struct known_loop {
	const char *name;
	void (*run)(struct buffer *buffer, unsigned long rounds);
	unsigned int per_round[NR_QUANTITIES]; /* 0 instructions: it depends on the round */
};

/* In LOOP_GUESS, one branch of each round goes either way at random. All others are taken. */
extern const struct known_loop known_loops[NR_LOOPS];
/* If not, they are the compiler's, and do at least what they say. */
extern const bool loops_are_exact;

/* Makes one cycle for LOOP_CHASE through every line, in an order that no prefetcher expects. */
void link_lines(struct buffer *buffer, size_t line);

#endif
