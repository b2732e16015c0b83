/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_SAMPLING_CHECKS_H
#define PMUCHECK_SAMPLING_CHECKS_H

#include "engine/rule.h"

/* interrupts.c */
void check_overflows(const struct pmu *pmu);
void check_every_counter(const struct pmu *pmu);
void check_after_idle(const struct pmu *pmu);

#endif
