/* SPDX-License-Identifier: GPL-2.0 */
/* Checks that play the hardware's part, where a unit's registers are RAM. */
#ifndef PMUCHECK_THUNDERX2_DRIVEN_H
#define PMUCHECK_THUNDERX2_DRIVEN_H

#include "pmu.h"

void programs_code(const struct pmu *pmu);
void exact_counts(const struct pmu *pmu);
void wraps(const struct pmu *pmu);
void polls(const struct pmu *pmu);
void stop_spares_others(const struct pmu *pmu);
void start_spares_others(const struct pmu *pmu);

#endif
