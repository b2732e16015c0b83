// SPDX-License-Identifier: GPL-2.0
#include "instructions.h"

const struct event *listed_instructions(const struct pmu *pmu)
{
	return pmu_event(pmu, "instructions") ?: pmu_event(pmu, "inst_retired");
}

/* A driver that lists cycles by a usual name would list instructions too, if it had them. */
bool offers_instructions(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && (listed_instructions(pmu) || !listed_cycles(pmu));
}

bool find_instructions(const struct pmu *pmu, struct probe *probe)
{
	const struct event *listed = listed_instructions(pmu);

	if (!offers_instructions(pmu))
		return false;
	*probe = listed ? terms_probe(pmu, listed->terms) :
			  generic_probe(pmu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	probe->attr.pinned = 1;
	return !probe_errno(probe);
}
