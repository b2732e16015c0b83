// SPDX-License-Identifier: GPL-2.0
#include "power_cpus.h"

#include <string.h>

#include "feature.h"

static const struct power_cpu cpus[] = {
	{ "PPC970", NULL, 0x39, POWER_LEGACY, RELEASE(3, 0) },
	{ "PPC970FX", NULL, 0x3c, POWER_LEGACY, RELEASE(3, 0) },
	{ "PPC970MP", NULL, 0x44, POWER_LEGACY, RELEASE(3, 0) },
	{ "PPC970GX", NULL, 0x45, POWER_UNKNOWN, 0 },
	{ "POWER5", NULL, 0x3a, POWER_LEGACY, RELEASE(3, 0) },
	{ "POWER5+", NULL, 0x3b, POWER_LEGACY, RELEASE(3, 0) },
	{ "POWER6", NULL, 0x3e, POWER_LEGACY, RELEASE(3, 0) },
	{ "POWER7", NULL, 0x3f, POWER_LEGACY, RELEASE(3, 0) },
	{ "POWER7+", NULL, 0x4a, POWER_LEGACY, RELEASE(3, 0) },
	{ "POWER8E", "POWER8", 0x4b, POWER_8, RELEASE(3, 10) },
	{ "POWER8NVL", "POWER8", 0x4c, POWER_8, RELEASE(4, 2) },
	{ "POWER8", "POWER8", 0x4d, POWER_8, RELEASE(3, 11) },
	{ "HX-C2000", NULL, 0x66, POWER_UNKNOWN, 0 },
	{ "POWER9", "POWER9", 0x4e, POWER_9, RELEASE(4, 8) },
	{ "POWER10", "POWER10", 0x80, POWER_10_DD2, RELEASE(5, 9) },
	{ "Power11", "Power11", 0x82, POWER_10_DD2, RELEASE(6, 9) },
	{ "Power12", "Power12", 0x83, POWER_12, 0 },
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
