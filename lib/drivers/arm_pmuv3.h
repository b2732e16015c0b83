/* SPDX-License-Identifier: GPL-2.0 */
/* Arm's PMUv3, and the two ways to learn its PMCEID registers. */
#ifndef PMUCHECK_DRIVERS_ARM_PMUV3_H
#define PMUCHECK_DRIVERS_ARM_PMUV3_H

#include "model/machine.h"

#define PMCEID_FILE MODULE_CPU_FILE
#define PMCEID_OPTION                                                                    \
	{ "pmceid", "[PMU=]ID0,ID1", "an Arm PMU's PMCEID0 and PMCEID1, in hexadecimal", \
	  .values = &pmceid_options }

extern struct strings pmceid_options;

bool is_pmuv3(const struct pmu *pmu);
/* Dies if one is malformed, or does not fit @machine. */
void validate_pmceid_options(const struct machine *machine);
/* The registers given for @pmu, if they are. */
bool pmceid_option(const struct pmu *pmu, uint64_t pmceid[2]);

#endif
