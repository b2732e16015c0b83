/* SPDX-License-Identifier: GPL-2.0 */
/* What the PVR says of a POWER CPU. Compatibility mode does not change the PVR. */
#ifndef PMUCHECK_POWER_CPUS_H
#define PMUCHECK_POWER_CPUS_H

#include "base/util.h"
#include "feature.h"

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

#define POWER_10_ON (POWER_10_DD1 | POWER_10_DD2 | POWER_12)
#define POWER_9_ON (POWER_9 | POWER_10_ON)
#define POWER_8_ON (POWER_8 | POWER_9_ON)

struct power_cpu {
	const char *name;
	const char *pmu_name; /* NULL where there is no such file */
	uint16_t version; /* the upper half of the PVR */
	enum power_family family; /* POWER_UNKNOWN if Linux has no driver for it */
	enum feature driver;
};

/* These return NULL for a CPU that is not in the table. */
const struct power_cpu *power_cpu_with_pvr(uint32_t pvr);
const struct power_cpu *power_cpu_with_driver(const char *pmu_name);

#endif
