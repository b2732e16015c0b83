// SPDX-License-Identifier: GPL-2.0
/* A PMU that CPUs share cannot tell whose work it counts, so it must refuse to pretend. */
#include "probes/expect.h"
#include "probes/registers.h"
#include "uncore/checks.h"

#define TX2_DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"

/* An unknown PMU that lists every CPU may be a per-CPU tracer, as arm_spe is. */
static bool may_be_per_cpu(const struct pmu *pmu)
{
	struct cpuset cpus = pmu_cpus(pmu);
	int online = cpuset_count(&pmu->machine->topology.online);

	return !pmu->driver.glob && !has_events(pmu) && online > 1 && cpuset_count(&cpus) == online;
}

static struct probe control(const struct pmu *pmu)
{
	if (has_quirk(pmu, LAX) || may_be_per_cpu(pmu))
		rule_only_warn();
	return working_probe(pmu);
}

static void refuses_sampling(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.attr.sample_period = 1000;
	expect_refused(&probe, EINVAL, EOPNOTSUPP);
}

static void refuses_frequency(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	/* The one rate that perf_event_max_sample_rate can never refuse in the driver's place. */
	probe.attr.freq = 1;
	probe.attr.sample_freq = 1;
	expect_refused(&probe, EINVAL, EOPNOTSUPP);
}

static void refuses_task(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.pid = 0;
	probe.cpu = -1;
	expect_refused(&probe, EINVAL, EOPNOTSUPP);
}

static void refuses_task_on_cpu(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.pid = 0;
	expect_refused(&probe, EINVAL, EOPNOTSUPP);
}

static void refuses_exclude(const struct pmu *pmu)
{
	struct probe plain = control(pmu);

	for (int bit = 0; bit < 6; bit++) {
		struct probe probe = plain;

		probe.attr.exclude_user = bit == 0;
		probe.attr.exclude_kernel = bit == 1;
		probe.attr.exclude_hv = bit == 2;
		probe.attr.exclude_idle = bit == 3;
		probe.attr.exclude_host = bit == 4;
		probe.attr.exclude_guest = bit == 5;
		expect_refused(&probe, EINVAL, EOPNOTSUPP);
	}
}

static void opens_enabled(const struct pmu *pmu)
{
	struct probe probe = control(pmu);

	probe.attr.disabled = 0;
	expect_opens(&probe);
}

static bool is_unclassified(const struct pmu *pmu)
{
	return pmu->driver.kind == PMU_OTHER && !pmu->driver.glob;
}

static void declares_itself(const struct pmu *pmu)
{
	struct probe probe = working_probe(pmu);
	int error;

	probe.pid = 0;
	error = probe_errno(&probe);
	if (breached(error == EINVAL || error == EOPNOTSUPP))
		rule_fail("cpumask", "a cpumask, since the PMU counts CPU-wide and refuses tasks",
			  "no such file");
}

static const struct rule rules[] = {
	{
		.id = "refuses-sampling",
		.says = "A PMU shared between CPUs refuses a sample period.",
		.source = TX2_DOC,
		.oracle = BY_ABI,
		.fix = "Set PERF_PMU_CAP_NO_INTERRUPT, or refuse is_sampling_event(). If a "
		       "profiler is refused here, that is right: an overflow has no instruction to "
		       "blame. Use perf stat.",
		.applies = is_system_pmu,
		.needs = CPU_WIDE_ACCESS,
		.check = refuses_sampling,
	},
	{
		.id = "refuses-frequency",
		.says = "A PMU shared between CPUs refuses a sample frequency.",
		.source = TX2_DOC,
		.oracle = BY_ABI,
		.fix = "Refuse is_sampling_event(), which covers both a period and a frequency.",
		.applies = is_system_pmu,
		.needs = CPU_WIDE_ACCESS,
		.check = refuses_frequency,
	},
	{
		.id = "refuses-task",
		.says = "A PMU shared between CPUs refuses to follow a task.",
		.source = TX2_DOC,
		.oracle = BY_ABI,
		.fix = "Set task_ctx_nr to perf_invalid_context. If a tool is refused here, that "
		       "is right: the PMU counts everyone's work. Use perf stat -a.",
		.applies = is_system_pmu,
		.needs = CPU_WIDE_ACCESS,
		.check = refuses_task,
	},
	{
		.id = "refuses-task-on-cpu",
		.says = "A PMU shared between CPUs refuses a task even on one of its own CPUs.",
		.source = "kernel/events/core.c: perf_invalid_context",
		.oracle = BY_ABI,
		.fix = "Set task_ctx_nr to perf_invalid_context; a test of event->cpu is not "
		       "enough.",
		.applies = is_system_pmu,
		.needs = CPU_WIDE_ACCESS,
		.check = refuses_task_on_cpu,
	},
	{
		.id = "refuses-exclude",
		.says = "A PMU shared between CPUs refuses each exclude bit, which it could not "
			"honour.",
		.source = "kernel/events/core.c: PERF_PMU_CAP_NO_EXCLUDE",
		.oracle = BY_ABI,
		.fix = "Set PERF_PMU_CAP_NO_EXCLUDE.",
		.applies = is_system_pmu,
		.needs = CPU_WIDE_ACCESS,
		.check = refuses_exclude,
	},
	{
		.id = "opens-enabled",
		.says = "An event that opens disabled also opens enabled, as group members are.",
		.source = "perf_event_open(2): disabled",
		.oracle = BY_ABI,
		.fix = "Do not test attr.disabled in event_init(); the core deals with it.",
		.applies = is_system_pmu,
		.needs = CPU_WIDE_ACCESS,
		.check = opens_enabled,
	},
	{
		.id = "declares-itself",
		.says = "An unknown PMU that refuses tasks has a cpumask.",
		.source = "tools/perf/util/pmu.c: pmu_is_uncore",
		.oracle = BY_ABI,
		.fix = "Add cpumask if CPUs share the counters; without it perf counts once per "
		       "CPU.",
		.level = SHOULD,
		.applies = is_unclassified,
		.needs = CPU_WIDE_ACCESS,
		.check = declares_itself,
	},
	{
		.id = "flagged-pair-runs",
		.says = "Two events that differ in a one-bit field are refused as a group, or run.",
		.source = "drivers/perf/arm_smmuv3_pmu.c: smmu_pmu_events_compatible",
		.oracle = BY_ABI,
		.fix = "Where counters share a filter, compare the members' filters in "
		       "event_init().",
		.applies = has_flags,
		.needs = CPU_WIDE_ACCESS,
		.check = check_flagged_pair_runs,
	},
	{
		.id = "unlisted-code-runs",
		.says = "An event code that sysfs does not list is refused at open, or runs.",
		.source = "include/linux/perf_event.h: event_init",
		.oracle = BY_ABI,
		.fix = "Validate the code in event_init(); add() must free its counter if it "
		       "fails.",
		.applies = has_code_field,
		.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
		.check = check_unlisted_code_runs,
	},
	{
		.id = "refusal-is-harmless",
		.says = "A refused open leaves the PMU's registers as they were.",
		.source = "kernel/events/core.c: perf_event_open checks access after event_init",
		.oracle = BY_ABI,
		.fix = "Leave the hardware alone in event_init(); program it in add() and start().",
		.applies = has_ram_registers,
		.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
		.check = check_refusal_is_harmless,
	},
	{
		.id = "stop-spares-others",
		.says = "Stopping one event leaves the PMU running for the others.",
		.source = "include/linux/perf_event.h: stop, pmu_disable",
		.oracle = BY_DRIVER,
		.fix = "Stop only the event's own counter; the global switch belongs in "
		       "pmu_disable().",
		.applies = has_run_control,
		.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
		.check = check_stop_spares_others,
	},
	{
		.id = "dedicated-counters",
		.says = "An event that has a register of its own counts what that register gains.",
		.source = "commit eb4f52132518 (hisi: fix one DDRC PMU register offset)",
		.oracle = BY_DRIVER,
		.fix = "Correct the driver's table of counter offsets.",
		.applies = has_dedicated_counters,
		.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
		.check = check_dedicated_counters,
	},
};

SUITE_MAIN("uncore", "a system (uncore) PMU", rules)
