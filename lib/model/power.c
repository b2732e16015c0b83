// SPDX-License-Identifier: GPL-2.0
#include "power.h"

#include <string.h>

#define PVR_MAJOR_REVISION(pvr) ((pvr) >> 8 & 0xf)

/* clang-format off */
static const struct power_cpu cpus[] = {
	{ 0x39, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x3c, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x44, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x3a, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x3b, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x3e, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x3f, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x4a, POWER_LEGACY, NULL, RELEASE(3, 0) },
	{ 0x4b, POWER_8, "POWER8", RELEASE(3, 10) },
	{ 0x4c, POWER_8, "POWER8", RELEASE(4, 2) },
	{ 0x4d, POWER_8, "POWER8", RELEASE(3, 11) },
	{ 0x4e, POWER_9, "POWER9", RELEASE(4, 8) },
	{ 0x80, POWER_10_DD2, "POWER10", RELEASE(5, 9) },
	{ 0x82, POWER_10_DD2, "Power11", RELEASE(6, 9) },
	{ 0x83, POWER_12, "Power12", 0 },
};
/* clang-format on */

const struct power_cpu *power_cpu(const struct machine *machine)
{
	for_each(cpu, cpus, COUNT_OF(cpus))
		if (cpu->version == machine->identity.pvr >> 16)
			return cpu;
	return NULL;
}

const struct power_cpu *power_cpu_named(const char *pmu_name)
{
	for_each(cpu, cpus, COUNT_OF(cpus))
		if (cpu->pmu_name && strcmp(cpu->pmu_name, pmu_name) == 0)
			return cpu;
	return NULL;
}

bool power_uses_fallback(const struct pmu *pmu)
{
	const char *name = pmu_file(pmu, "caps/pmu_name");

	if (name)
		return strcmp(name, "ISAv3") == 0 || strcmp(name, "GENERIC_COMPAT") == 0;
	/* Before it had a name, only its formats gave it away. */
	return pmu->nr_formats == 3 && pmu_format(pmu, "pmc") && pmu_format(pmu, "pmcxsel");
}

enum power_family power_family(const struct pmu *pmu)
{
	const struct power_cpu *cpu = power_cpu(pmu->machine);

	if (power_uses_fallback(pmu))
		return POWER_FALLBACK;
	if (!cpu)
		return POWER_UNKNOWN;
	if (cpu->version == 0x80 && PVR_MAJOR_REVISION(pmu->machine->identity.pvr) == 1)
		return POWER_10_DD1;
	return cpu->family;
}

bool is_power_core_pmu(const struct pmu *pmu)
{
	return pmu->machine->identity.arch == ARCH_POWERPC && strcmp(pmu->name, "cpu") == 0;
}

bool is_power_of(const struct pmu *pmu, unsigned int families)
{
	return is_power_core_pmu(pmu) && (power_family(pmu) & families);
}

bool has_power_tables(const struct pmu *pmu)
{
	return is_power_of(pmu, POWER_8_9_10 | POWER_FALLBACK);
}

bool has_power_extended(const struct pmu *pmu)
{
	return is_power_of(pmu, POWER_9_10);
}
