/* SPDX-License-Identifier: GPL-2.0 */
/* Work whose instructions a sample or a trace can be held to. No count of rounds may be 0. */
#ifndef PMUCHECK_WORKLOADS_MARKED_H
#define PMUCHECK_WORKLOADS_MARKED_H

#include "base/util.h"

#define LINE_BYTES 64
#define STORE_OFFSET 8

/*
 * Each round loads the first word of a line, and stores its second. The lines are those of @bytes
 * whose offsets are within @mask, out of order. On x86, DI has @bytes and CX the line's offset.
 */
void touch_lines(char *bytes, unsigned long rounds, size_t mask);
/* All NULL where the loop is the compiler's. */
extern const struct touch_marks {
	const char *start, *load, *store, *end;
} touch_marks;

enum spot { FIRST_SPOT, SECOND_SPOT, NR_SPOTS };

/* Calls a short function through a pointer. */
void visit(enum spot spot, unsigned long rounds);
uintptr_t spot_start(enum spot spot);
size_t spot_size(enum spot spot);

#define NESTED_CALLS 3

/* Runs @work inside functions that have frames. Their return addresses, innermost first. */
void nest(void (*work)(void), uintptr_t returns[NESTED_CALLS]);

#endif
