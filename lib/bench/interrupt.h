/* SPDX-License-Identifier: GPL-2.0 */
/* Raises a driver's interrupt, through debugfs or the lab's helper module. */
#ifndef PMUCHECK_BENCH_INTERRUPT_H
#define PMUCHECK_BENCH_INTERRUPT_H

#include "engine/rule.h"

/* Those whose name matches @pattern. Skips the rule if this kernel cannot raise them. */
struct interrupts find_interrupts(const char *pattern);
/* For a rule's .applies: --new-driver has named some. */
bool has_known_interrupts(const struct pmu *pmu);
/* Where the controller sends it now. */
struct cpuset cpus_of_interrupt(int number);
/* Where the kernel may send it. */
struct cpuset cpus_allowed_interrupt(int number);
/* Returns once its handler has finished, or false if none ran. It may move us to another CPU. */
bool raise_interrupt(int number);
/* The same for each. Returns whether any handler ran. */
bool raise_interrupts(const struct interrupts *interrupts);

#endif
