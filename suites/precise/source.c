// SPDX-License-Identifier: GPL-2.0
#include "source.h"

#include <string.h>

#include "engine/access.h"
#include "probes/affinity.h"
#include "workloads/marked.h"
#include "workloads/workload.h"

#define EXACT_LEVEL 2

bool is_ibs(const struct pmu *pmu)
{
	return strcmp(pmu->name, "ibs_op") == 0;
}

bool has_pebs(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && parse_decimal(pmu_file(pmu, "caps/max_precise")) > 0;
}

bool has_pebs_or_ibs(const struct pmu *pmu)
{
	return has_pebs(pmu) || is_ibs(pmu);
}

int max_precise(const struct pmu *pmu)
{
	if (has_pebs(pmu))
		return parse_decimal(pmu_file(pmu, "caps/max_precise"));
	return is_core_pmu(pmu) && find_pmu_named(pmu->machine, "ibs_op") ? EXACT_LEVEL : 0;
}

void spin_a_period(void)
{
	spin(PRECISE_PERIOD / 8);
}

bool is_inside_touch(uint64_t ip)
{
	return ip >= (uintptr_t)touch_marks.start && ip < (uintptr_t)touch_marks.end;
}

/* IBS cannot leave the kernel out, and before Linux 6.2 it cannot follow a task. */
static struct probe for_ibs(struct probe probe)
{
	need_access(ACCESS_KERNEL);
	probe.cpu = is_ibs(probe.pmu) ? first_allowed_cpu(NULL) : probe.cpu;
	pin_to_cpu(probe.cpu);
	probe.pid = 0;
	if (probe_errno(&probe) && !access_denied(ACCESS_CPU_WIDE))
		probe.pid = -1;
	return probe;
}

struct probe cycles_at_level(const struct pmu *pmu, int level)
{
	struct probe probe = is_ibs(pmu) ? probe_for(pmu) : working_event(pmu, THAT_SAMPLES);

	probe.attr.precise_ip = is_ibs(pmu) ? 0 : level;
	probe.attr.sample_period = PRECISE_PERIOD;
	probe.attr.sample_type = PERF_SAMPLE_IP;
	if (!has_pebs(pmu))
		return for_ibs(probe);
	probe.attr.exclude_kernel = probe.attr.exclude_hv = probe.attr.exclude_guest = 1;
	return probe;
}

struct probe precise_cycles(const struct pmu *pmu)
{
	int most = max_precise(pmu);
	struct probe probe = cycles_at_level(pmu, most < EXACT_LEVEL ? most : EXACT_LEVEL);
	struct sampler sampler;
	struct sample sample;

	if (probe_errno(&probe))
		rule_skip("precise cycles are refused; see the rule levels");
	probe.attr.wakeup_events = 1;
	sampler = start_sampler(&probe, spin_a_period);
	if (!next_sample(&sampler, &sample))
		rule_blame("precise.levels", pmu, "precise cycles give no samples");
	stop_sampler(&sampler);
	probe.attr.wakeup_events = 0;
	return probe;
}
