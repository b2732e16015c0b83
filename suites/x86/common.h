/* SPDX-License-Identifier: GPL-2.0 */
/* What this suite's rules share. They are built everywhere, but apply only on x86. */
#ifndef PMUCHECK_X86_COMMON_H
#define PMUCHECK_X86_COMMON_H

#include "probes/await.h"

#if defined(__x86_64__) || defined(__i386__)
#define READ_COUNTER(index) __builtin_ia32_rdpmc(index)
#define READ_TSC() __builtin_ia32_rdtsc()
#else
#define READ_COUNTER(index) ((void)(index), 0)
#define READ_TSC() 0
#endif

static inline bool is_x86(const struct pmu *pmu)
{
	return pmu->machine->identity.arch == ARCH_X86;
}

static inline bool is_x86_core(const struct pmu *pmu)
{
	return is_x86(pmu) && is_core_pmu(pmu);
}

static inline bool is_intel_core(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu->machine->identity.is_intel;
}

/* @probe, for the listed event of that @name. */
static inline struct probe as_listed(struct probe probe, const char *name)
{
	struct encoding encoding;

	if (!pmu_event(probe.pmu, name) ||
	    !encode_event(probe.pmu, pmu_event(probe.pmu, name), &encoding))
		rule_skip("events/%s is missing, or cannot be encoded", name);
	probe_set_encoding(&probe, &encoding);
	return probe;
}

#endif
