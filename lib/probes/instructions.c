// SPDX-License-Identifier: GPL-2.0
#include "instructions.h"

#include "control.h"
#include "excuse.h"

static const struct event *instructions_event(const struct pmu *pmu)
{
	return pmu_event(pmu, "instructions") ?: pmu_event(pmu, "inst_retired");
}

bool offers_instructions(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && instructions_event(pmu);
}

struct probe instructions_probe(const struct pmu *pmu)
{
	struct probe probe = terms_probe(pmu, instructions_event(pmu)->terms);
	int error = probe_errno(&probe);

	skip_if_excused(&probe, error);
	if (error)
		rule_blame("events.opens", pmu, "instructions are refused");
	probe.attr.pinned = 1;
	return probe;
}

struct probe counting_instructions(const struct pmu *pmu, int cpu)
{
	int place = counting_control(pmu, cpu).cpu;
	struct probe probe = instructions_probe(pmu);
	struct reading reading;

	probe.cpu = place;
	reading = probe_counts(&probe);
	if (!reading.time_running)
		end_without_counter(&probe, -1, ANY_INTERFERENCE);
	if (!reading.count)
		rule_blame("counting.counts", pmu, "instructions never count");
	return probe;
}
