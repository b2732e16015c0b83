/* SPDX-License-Identifier: GPL-2.0 */
/* What the PVR says of a POWER CPU's core PMU. Compatibility mode does not change the PVR. */
#ifndef PMUCHECK_POWER_H
#define PMUCHECK_POWER_H

#include "machine.h"

/* CPUs that share an event encoding. Bits, so that a table's row can name several. */
enum power_family {
	POWER_UNKNOWN = 0,
	POWER_LEGACY = 1 << 0, /* POWER7 and older */
	POWER_8 = 1 << 1,
	POWER_9 = 1 << 2,
	POWER_10_DD1 = 1 << 3,
	POWER_10_DD2 = 1 << 4, /* and later, Power11 included */
	POWER_12 = 1 << 5,
	POWER_FALLBACK = 1 << 6, /* the architected events of ISA 3.0 */
};

#define POWER_10 (POWER_10_DD1 | POWER_10_DD2)
#define POWER_9_10 (POWER_9 | POWER_10)
#define POWER_8_9_10 (POWER_8 | POWER_9_10)

/* The only events of PMC5 and PMC6. */
#define FIXED_INSTRUCTIONS 0x500fa
#define FIXED_CYCLES 0x600f4

struct power_cpu {
	uint16_t version; /* the upper half of the PVR */
	enum power_family family;
	const char *pmu_name; /* NULL where there is no such file */
	int since; /* the first RELEASE() with a driver for it; 0 if that is not known */
};

/* NULL for a CPU that Linux has no driver for, or that is newer than pmucheck. */
const struct power_cpu *power_cpu(const struct machine *machine);
/* The CPU whose driver has this name, or NULL. */
const struct power_cpu *power_cpu_named(const char *pmu_name);
bool power_uses_fallback(const struct pmu *pmu);
/* The PVR's family, unless the fallback driver runs. */
enum power_family power_family(const struct pmu *pmu);
bool is_power_core_pmu(const struct pmu *pmu);
bool is_power_of(const struct pmu *pmu, unsigned int families);
/* For a rule's .applies */
bool has_power_tables(const struct pmu *pmu); /* pmucheck knows its formats and events */
bool has_power_extended(const struct pmu *pmu); /* a sample can hold the PMU's own registers */

#endif
