// SPDX-License-Identifier: GPL-2.0
#include "power_cpus.h"

#include <string.h>

static const struct power_cpu cpus[] = {
	{ "PPC970", NULL, 0x39, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "PPC970FX", NULL, 0x3c, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "PPC970MP", NULL, 0x44, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "PPC970GX", NULL, 0x45, POWER_UNKNOWN, ALWAYS },
	{ "POWER5", NULL, 0x3a, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "POWER5+", NULL, 0x3b, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "POWER6", NULL, 0x3e, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "POWER7", NULL, 0x3f, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "POWER7+", NULL, 0x4a, POWER_LEGACY, POWER_LEGACY_DRIVERS },
	{ "POWER8E", "POWER8", 0x4b, POWER_8, POWER8E_DRIVER },
	{ "POWER8NVL", "POWER8", 0x4c, POWER_8, POWER8NVL_DRIVER },
	{ "POWER8", "POWER8", 0x4d, POWER_8, POWER8_DRIVER },
	{ "HX-C2000", NULL, 0x66, POWER_UNKNOWN, ALWAYS },
	{ "POWER9", "POWER9", 0x4e, POWER_9, POWER9_DRIVER },
	{ "POWER10", "POWER10", 0x80, POWER_10_DD2, POWER10_DRIVER },
	{ "Power11", "Power11", 0x82, POWER_10_DD2, POWER11_DRIVER },
	{ "Power12", "Power12", 0x83, POWER_12, POWER12_DRIVER },
};

const struct power_cpu *power_cpu_with_pvr(uint32_t pvr)
{
	for_each(cpu, cpus, COUNT_OF(cpus))
		if (cpu->version == pvr >> 16)
			return cpu;
	return NULL;
}

const struct power_cpu *power_cpu_with_driver(const char *pmu_name)
{
	for_each(cpu, cpus, COUNT_OF(cpus))
		if (cpu->pmu_name && strcmp(cpu->pmu_name, pmu_name) == 0)
			return cpu;
	return NULL;
}
