// SPDX-License-Identifier: GPL-2.0
/* What a POWER sample says of the instruction that it was taken on. */
#include "drivers/power.h"
#include "power_sample.h"
#include "probes/counter.h"

#define MARKED_CYCLES 0x1011e
#define MMCRA_SAMPLE_ENABLE 1
#define SIER_TYPE(sier) bits_of(sier, 15, 3)

static void check_data_source(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES);
	struct wait wait = { .timeout = TIMEOUT_OVERFLOW };
	struct sample sample;
	struct ring *ring;
	uint64_t periods = 0;
	int fd;

	probe.attr.type = PERF_TYPE_RAW;
	probe.attr.config = MARKED_CYCLES;
	ask_for_registers(&probe, INTR_REGS, REG(PPC_SIER) | REG(PPC_MMCRA));
	probe.attr.sample_type |= PERF_SAMPLE_DATA_SRC;
	if (probe_errno(&probe))
		rule_skip("the driver refuses a marked event with SIER in its samples");
	fd = open_control(&probe);
	ring = ring_map(fd);
	counter_enable(fd);
	while (periods < OVERDUE_PERIODS && wait_step(&wait)) {
		periods = pinned_read(&probe, fd).count / CONTROL_PERIOD;
		/* The driver goes by MMCRA as the interrupt found it, and so do we. */
		while (ring_next_sample(ring, &probe.attr, &sample))
			if (sample.regs[PPC_MMCRA] & MMCRA_SAMPLE_ENABLE)
				require_at_least("the type of instruction in SIER",
						 SIER_TYPE(sample.regs[PPC_SIER]), 1);
	}
	if (periods < OVERDUE_PERIODS)
		rule_skip("a marked event does not count enough here to overflow");
	evidence(true);
}

static bool gives_data_sources(const struct pmu *pmu)
{
	return has_sier(pmu) && !power_uses_fallback(pmu);
}

RULE({
	.id = "data-source",
	.says = "A marked event gives no sample with a data source where SIER names no "
		"instruction.",
	.source = "arch/powerpc/perf/core-book3s.c: record_and_restart",
	.oracle = BY_DRIVER,
	.breach = WRONG_RECORD,
	.fix = "Drop the sample if the type in SIER is a reserved one.",
	.applies = gives_data_sources,
	.needs = LIVE_KERNEL,
	.check = check_data_source,
});
