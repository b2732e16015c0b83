/* SPDX-License-Identifier: GPL-2.0 */
/* A PMU that has been away may have another type than was captured. */
#ifndef PMUCHECK_STRAIN_PRESENT_H
#define PMUCHECK_STRAIN_PRESENT_H

#include "engine/rule.h"

const struct pmu *as_it_is_now(const struct pmu *pmu);

#endif
