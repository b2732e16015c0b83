/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_COUNTING_CHECKS_H
#define PMUCHECK_COUNTING_CHECKS_H

#include "probes/probe.h"

/* instructions.c */
bool offers_instructions(const struct pmu *pmu);
/* A pinned event for them, on a PMU that does. */
struct probe instructions_probe(const struct pmu *pmu);
void check_instructions(const struct pmu *pmu);

/* modes.c */
void check_exclude_bits(const struct pmu *pmu);

/* multiplexing.c */
void check_multiplexing(const struct pmu *pmu);

#endif
