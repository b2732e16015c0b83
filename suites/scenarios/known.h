/* SPDX-License-Identifier: GPL-2.0 */
/* Scenarios that released kernels are known to fail. */
#ifndef PMUCHECK_SCENARIOS_KNOWN_H
#define PMUCHECK_SCENARIOS_KNOWN_H

#include "scenario/verdict.h"

/* Those that the register of defects gives this kernel's release. */
uint64_t find_patterns(const struct facts *facts);
/* Those that trace a task into an AUX area, with no more to be said than a period. */
bool is_tracer_pmu(const struct pmu *pmu);
/* For a rule's .applies */
bool has_stage(const struct pmu *pmu);

#endif
