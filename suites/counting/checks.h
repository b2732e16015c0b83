/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_COUNTING_CHECKS_H
#define PMUCHECK_COUNTING_CHECKS_H

#include "probes/expect.h"

/* everywhere.c */
void check_runs(const struct pmu *pmu);
void check_counts(const struct pmu *pmu);
void check_every_counter(const struct pmu *pmu);
void check_after_idle(const struct pmu *pmu);

/* instructions.c */
bool offers_instructions(const struct pmu *pmu);
/* A pinned event for them, on a PMU that does. */
struct probe instructions_probe(const struct pmu *pmu);
/* The same on @cpu, once it has been seen to count there. */
struct probe counting_instructions(const struct pmu *pmu, int cpu);
void check_instructions(const struct pmu *pmu);

/* modes.c */
void check_exclude_bits(const struct pmu *pmu);

/* multiplexing.c */
void check_multiplexing(const struct pmu *pmu);

#endif
