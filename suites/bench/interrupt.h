/* SPDX-License-Identifier: GPL-2.0 */
/* Raises a driver's interrupt, through debugfs. */
#ifndef PMUCHECK_BENCH_INTERRUPT_H
#define PMUCHECK_BENCH_INTERRUPT_H

#include "engine/rule.h"

#define MAX_INTERRUPTS 64

struct interrupts {
	int numbers[MAX_INTERRUPTS];
	int count;
};

/* Those whose name matches @pattern. Skips the rule if this kernel cannot raise them. */
struct interrupts find_interrupts(const char *pattern);
/* Returns once their handlers have finished, or false if none ran. It may move us to another CPU.
 */
bool raise_interrupts(const struct interrupts *interrupts);

#endif
