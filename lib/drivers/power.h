/* SPDX-License-Identifier: GPL-2.0 */
/* POWER's core PMU: which generation's driver runs. */
#ifndef PMUCHECK_DRIVERS_POWER_H
#define PMUCHECK_DRIVERS_POWER_H

#include "model/machine.h"
#include "model/power_cpus.h"

/* The only events of PMC5 and PMC6. */
#define FIXED_INSTRUCTIONS 0x500fa
#define FIXED_CYCLES 0x600f4

/* NULL for a CPU that Linux has no driver for, or that is newer than pmucheck. */
const struct power_cpu *power_cpu(const struct machine *machine);
bool power_uses_fallback(const struct pmu *pmu);
/* The PVR's family, unless the fallback driver runs. */
enum power_family power_family(const struct pmu *pmu);
bool is_power_core_pmu(const struct pmu *pmu);
bool is_power_of(const struct pmu *pmu, unsigned int families);
/* For a rule's .applies */
bool has_power_tables(const struct pmu *pmu); /* pmucheck knows its formats and events */
bool has_power_extended(const struct pmu *pmu); /* a sample can hold the PMU's own registers */

#endif
