// SPDX-License-Identifier: GPL-2.0
/* What a shared PMU must refuse at open. */
#include "probes/control.h"
#include "probes/registers.h"

FILE_ORDER(1);

#define TX2_DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"

/* An unknown PMU that lists every CPU may be a per-CPU tracer. */
static bool may_be_per_cpu(const struct pmu *pmu)
{
	struct cpuset cpus = pmu_cpus(pmu);
	int online = cpuset_count(&pmu->machine->topology.online);

	return !pmu->driver.glob && !is_new_pmu(pmu) && !has_events(pmu) && online > 1 &&
	       cpuset_count(&cpus) == online;
}

static struct probe control(const struct pmu *pmu)
{
	if (has_quirk(pmu, LAX) || may_be_per_cpu(pmu))
		rule_only_warn();
	return working_event(pmu, THAT_OPENS);
}

static void refuses_sampling(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.attr.sample_period = 1000;
	expect_refused_somehow(&probe, EINVAL, EOPNOTSUPP);
}

RULE({
	.id = "refuses-sampling",
	.says = "A PMU shared between CPUs refuses a sample period.",
	.source = TX2_DOC,
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Set PERF_PMU_CAP_NO_INTERRUPT, or refuse is_sampling_event(). If a "
	       "profiler is refused here, that is right: an overflow has no instruction to "
	       "blame. Use perf stat.",
	.applies = is_system_pmu,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = refuses_sampling,
});

static void refuses_frequency(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	/* The one rate that perf_event_max_sample_rate can never refuse in the driver's place. */
	probe.attr.freq = 1;
	probe.attr.sample_freq = 1;
	expect_refused_somehow(&probe, EINVAL, EOPNOTSUPP);
}

RULE({
	.id = "refuses-frequency",
	.says = "A PMU shared between CPUs refuses a sample frequency.",
	.source = TX2_DOC,
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Refuse is_sampling_event(), which covers both a period and a frequency.",
	.applies = is_system_pmu,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = refuses_frequency,
});

static void refuses_task(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.pid = 0;
	probe.cpu = -1;
	expect_refused_somehow(&probe, EINVAL, EOPNOTSUPP);
}

RULE({
	.id = "refuses-task",
	.says = "A PMU shared between CPUs refuses to follow a task.",
	.source = TX2_DOC,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Set task_ctx_nr to perf_invalid_context. If a tool is refused here, that "
	       "is right: the PMU counts everyone's work. Use perf stat -a.",
	.applies = is_system_pmu,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = refuses_task,
});

static void refuses_task_on_cpu(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.pid = 0;
	expect_refused_somehow(&probe, EINVAL, EOPNOTSUPP);
}

RULE({
	.id = "refuses-task-on-cpu",
	.says = "A PMU shared between CPUs refuses a task even on one of its own CPUs.",
	.source = "kernel/events/core.c: perf_invalid_context",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Set task_ctx_nr to perf_invalid_context; a test of event->cpu is not "
	       "enough.",
	.applies = is_system_pmu,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = refuses_task_on_cpu,
});

static void refuses_exclude(const struct pmu *pmu)
{
	struct probe plain = control(pmu);

	if (has_quirk(pmu, LAX))
		rule_skip("a GPU has no CPU modes, and its driver may ignore the exclude bits");
	for (int bit = 0; bit < 6; bit++) {
		struct probe probe = plain;

		probe.attr.exclude_user = bit == 0;
		probe.attr.exclude_kernel = bit == 1;
		probe.attr.exclude_hv = bit == 2;
		probe.attr.exclude_idle = bit == 3;
		probe.attr.exclude_host = bit == 4;
		probe.attr.exclude_guest = bit == 5;
		expect_refused_somehow(&probe, EINVAL, EOPNOTSUPP);
	}
}

RULE({
	.id = "refuses-exclude",
	.says = "A PMU shared between CPUs refuses each exclude bit, which it could not "
		"honour.",
	.source = "kernel/events/core.c: PERF_PMU_CAP_NO_EXCLUDE",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Set PERF_PMU_CAP_NO_EXCLUDE.",
	.applies = is_system_pmu,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = refuses_exclude,
});

static void opens_enabled(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.attr.disabled = 0;
	expect_opens(&probe);
}

RULE({
	.id = "opens-enabled",
	.says = "An event that opens disabled also opens enabled, as group members are.",
	.source = "perf_event_open(2): disabled",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Do not test attr.disabled in event_init(); the core deals with it.",
	.applies = is_system_pmu,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = opens_enabled,
});

static bool is_unclassified(const struct pmu *pmu)
{
	return pmu->driver.kind == PMU_OTHER && !pmu->driver.glob;
}

static void declares_itself(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);
	int error;

	probe.pid = 0;
	error = probe_errno(&probe);
	expect_that(error != EINVAL && error != EOPNOTSUPP, "cpumask",
		    "a cpumask, since the PMU counts CPU-wide and refuses tasks", "no such file");
}

RULE({
	.id = "declares-itself",
	.says = "An unknown PMU that refuses tasks has a cpumask.",
	.source = "tools/perf/util/pmu.c: pmu_is_uncore",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Add cpumask if CPUs share the counters; without it perf counts once per "
	       "CPU.",
	.applies = is_unclassified,
	.needs = CPU_WIDE_ACCESS,
	.check = declares_itself,
});
