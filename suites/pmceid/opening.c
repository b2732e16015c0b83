// SPDX-License-Identifier: GPL-2.0
/* What the driver accepts, apart from the choice of event. */
#include <inttypes.h>

#include "checks.h"
#include "probes/affinity.h"
#include "probes/counter.h"
#include "probes/workload.h"

void check_own_cpus(const struct pmu *pmu)
{
	struct probe probe = raw_probe(pmu, CPU_CYCLES);
	struct cpuset own = pmu_cpus(pmu);

	/* Every PMU of a kind takes a task that may run anywhere. */
	probe.cpu = -1;
	probe_close(open_control(&probe));
	for_each_cpu(cpu, &pmu->machine->topology.online) {
		probe.cpu = cpu;
		if (cpuset_has(&own, cpu))
			probe_close(expect_opens(&probe));
		else
			expect_refusal(&probe, ENOENT);
	}
}

static void expect_never_scheduled(struct probe *chain)
{
	int fd;

	pin_to_cpu(chain->cpu);
	chain->attr.disabled = 0;
	fd = probe_open(chain);
	if (!breached(fd >= 0))
		return;
	spin_for_us(1000);
	if (counter_read(fd).time_running)
		rule_fail(probe_text(chain), "it is refused, or never scheduled", "it ran");
}

void check_chain_refused(const struct pmu *pmu)
{
	struct probe probe = raw_probe(pmu, CPU_CYCLES);

	probe_close(open_control(&probe));
	probe.attr.config = CHAIN;
	if (predates(pmu->machine, RELEASE(6, 3))) {
		expect_never_scheduled(&probe);
		return;
	}
	expect_refusal(&probe, EINVAL);
	/* The driver drops the bits above the event field, so this is CHAIN too. */
	probe.attr.config |= 1ULL << 31;
	expect_refusal(&probe, EINVAL);
	probe = generic_probe(pmu, PERF_TYPE_RAW, CHAIN);
	expect_refusal(&probe, EINVAL);
}

void check_exclude_modes(const struct pmu *pmu)
{
	struct probe probe = working_probe(pmu);

	for (int modes = 0; modes < 8; modes++) {
		probe.attr.exclude_user = modes & 1;
		probe.attr.exclude_kernel = modes >> 1 & 1;
		probe.attr.exclude_hv = modes >> 2 & 1;
		probe_close(expect_opens(&probe));
	}
}

static void threshold_limit(const struct pmu *pmu)
{
	const struct format *format = pmu_format(pmu, "threshold");
	const char *text = pmu_file(pmu, "caps/threshold_max");
	struct probe probe;
	uint64_t limit;

	if (!format || !text || !scan_number(&text, &limit))
		return;
	probe = terms_probe(pmu, str("event=0x11,threshold=%" PRIu64, limit));
	expect_opens(&probe);
	if (field_holds(format->field, limit + 1)) {
		probe = terms_probe(pmu, str("event=0x11,threshold=%" PRIu64, limit + 1));
		expect_refusal(&probe, EINVAL);
	}
}

void check_modifiers(const struct pmu *pmu)
{
	struct probe probe = working_probe(pmu);

	probe.attr.exclude_idle = 1;
	expect_refusal(&probe, EOPNOTSUPP);
	threshold_limit(pmu);
	if (!pmu_format(pmu, "rdpmc"))
		return;
	probe = terms_probe(pmu, "event=0x11,rdpmc");
	expect_opens(&probe);
	probe = raw_probe(pmu, CPU_CYCLES);
	probe.pid = -1;
	probe_close(open_control(&probe));
	probe = terms_probe(pmu, "event=0x11,rdpmc");
	probe.pid = -1;
	expect_refusal(&probe, EINVAL);
}

/* The driver tries a group on an empty PMU, so what other users hold plays no part. */
void check_lone_event(const struct pmu *pmu)
{
	struct probe probe = raw_probe(pmu, CPU_CYCLES);
	struct probe leader = software_beside(&probe, PERF_COUNT_SW_CPU_CLOCK);
	int error;

	probe.group = open_control(&leader);
	probe.attr.disabled = 0;
	probe_close(open_control(&probe));
	/* An event that has no fixed counter. */
	probe.attr.config = L1D_CACHE;
	error = probe_errno(&probe);
	probe.group = -1;
	if (!error)
		expect_opens(&probe);
	else if (breached(!probe_errno(&probe)))
		rule_fail(probe_text(&probe), "it is refused, as it is under a software leader",
			  "it opened, though no counter can take it");
}
