// SPDX-License-Identifier: GPL-2.0
/* What the driver accepts, apart from the choice of event. */
#include <inttypes.h>

#include "counts.h"
#include "probes/affinity.h"
#include "probes/counter.h"
#include "workloads/workload.h"

FILE_ORDER(4);

#define DRIVER "drivers/perf/arm_pmuv3.c"

static void check_own_cpus(const struct pmu *pmu)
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
			expect_refused_somehow(&probe, ENOENT);
	}
}

static bool is_arm_pmu_with_cpus(const struct pmu *pmu)
{
	return glob_matches("armv[7-9]_*", pmu->name) && pmu_file(pmu, "cpus");
}

RULE({
	.id = "own-cpus",
	.says = "An event opens on each online CPU in cpus, and is refused on every other.",
	.source = "drivers/perf/arm_pmu.c: armpmu_event_init",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Return -ENOENT for a CPU outside supported_cpus, and show that mask as "
	       "cpus.",
	.applies = is_arm_pmu_with_cpus,
	.needs = LIVE_KERNEL,
	.check = check_own_cpus,
});

static void expect_never_scheduled(struct probe *chain)
{
	int fd;

	pin_to_cpu(chain->cpu);
	chain->attr.disabled = 0;
	fd = open_control(chain);
	spin_for_us(SHORT_RUN_US);
	expect_equal(probe_text(chain), 0, counter_read(fd).time_running,
		     .expected = "it is refused, or never scheduled", .seen = "it ran");
}

static void check_chain_refused(const struct pmu *pmu)
{
	struct probe probe = raw_probe(pmu, CPU_CYCLES);

	probe_close(open_control(&probe));
	probe.attr.config = CHAIN;
	if (!has_feature(pmu->machine, PMUV3_REFUSES_CHAIN)) {
		if (!evidence(probe_errno(&probe)) && release_excuses(pmu, PMUV3_REFUSES_CHAIN))
			expect_never_scheduled(&probe);
		return;
	}
	expect_refused_somehow(&probe, EINVAL);
	/* The driver drops the bits above the event field, so this is CHAIN too. */
	probe.attr.config |= 1ULL << 31;
	expect_refused_somehow(&probe, EINVAL);
	probe = generic_probe(pmu, PERF_TYPE_RAW, CHAIN);
	expect_refused_somehow(&probe, EINVAL);
}

RULE({
	.id = "chain-refused",
	.says = "A lone CHAIN event is refused; before Linux 6.3, it is at least never "
		"scheduled.",
	.source = "the commit \"arm64: perf: reject CHAIN events at creation time\"",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Return -EINVAL when the mapped event is CHAIN.",
	.applies = is_pmuv3,
	.needs = LIVE_KERNEL,
	.check = check_chain_refused,
});

static void check_exclude_modes(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);

	for (int modes = 0; modes < 8; modes++) {
		probe.attr.exclude_user = modes & 1;
		probe.attr.exclude_kernel = modes >> 1 & 1;
		probe.attr.exclude_hv = modes >> 2 & 1;
		probe_close(expect_opens(&probe));
	}
}

RULE({
	.id = "exclude-modes",
	.says = "Any mix of exclude_user, exclude_kernel and exclude_hv opens, with VHE "
		"too.",
	.source = "Documentation/arch/arm64/perf.rst",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Ignore exclude_hv when the kernel itself runs at EL2.",
	.applies = is_pmuv3,
	.needs = KERNEL_ACCESS,
	.check = check_exclude_modes,
});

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
		expect_refused_somehow(&probe, EINVAL);
	}
}

static void check_modifiers(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);

	probe.attr.exclude_idle = 1;
	expect_refused_somehow(&probe, EOPNOTSUPP);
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
	expect_refused_somehow(&probe, EINVAL);
}

RULE({
	.id = "modifiers",
	.says = "exclude_idle, a threshold above threshold_max and rdpmc without a task "
		"are refused.",
	.source = "Documentation/arch/arm64/perf.rst; " DRIVER ": armv8pmu_set_event_filter",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Refuse what the hardware would silently ignore.",
	.applies = is_pmuv3,
	.needs = LIVE_KERNEL,
	.check = check_modifiers,
});

/* The driver tries a group on an empty PMU, so what other users hold plays no part. */
static void check_lone_event(const struct pmu *pmu)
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
	else
		expect_open(probe_text(&probe), ANY_ERRNO, probe_errno(&probe),
			    .expected = "it is refused, as it is under a software leader",
			    .seen = "it opened, though no counter can take it");
}

RULE({
	.id = "lone-event",
	.says = "An event opens alone exactly if the PMU has a counter that can take it.",
	.source = "commit e5c23779f93d (arm_pmu: Validate single/group leader events)",
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Validate a group's leader too; a PMU may have only its cycle counter.",
	.applies = is_pmuv3,
	.needs = LIVE_KERNEL,
	.check = check_lone_event,
});
