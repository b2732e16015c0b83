/* SPDX-License-Identifier: GPL-2.0 */
/* --pmceid: an Arm PMU's PMCEID registers, as the user gives them. */
#ifndef PMUCHECK_PMCEID_OPTION_H
#define PMUCHECK_PMCEID_OPTION_H

#include "model/machine.h"

/* Dies if one is malformed, or does not fit @machine. */
void validate_pmceid_options(const struct machine *machine);
/* The registers given for @pmu, if they are. */
bool pmceid_option(const struct pmu *pmu, uint64_t pmceid[2]);

#endif
