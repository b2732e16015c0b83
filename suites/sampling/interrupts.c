// SPDX-License-Identifier: GPL-2.0
/* The overflow interrupt arrives on each CPU, and from each counter. */
#include "probes/affinity.h"
#include "probes/idle.h"

FILE_ORDER(1);

#define MAN_PAGE "perf_event_open(2)"

static void expect_samples(const char *offender, struct overflows seen)
{
	expect_that(!overflow_fault(seen), offender, "a sample at each period",
		    overflow_fault(seen));
}

static void overflows_on(const struct pmu *pmu, int cpu)
{
	struct probe probe = working_event_on(pmu, cpu, THAT_COUNTS);
	int fd;

	probe.attr.sample_period = CONTROL_PERIOD;
	fd = expect_opens(&probe);
	if (fd < 0)
		rule_end();
	probe_close(fd);
	expect_samples(str("a sampling event on CPU %d", cpu), probe_overflows(&probe));
}

static void check_overflows(const struct pmu *pmu)
{
	keep_pmu_set_up(pmu);
	visit_each_cpu(pmu, overflows_on);
}

RULE({
	.id = "overflows",
	.says = "On each CPU, a counter that passes its period gives a sample, and does so "
		"again.",
	.source = MAN_PAGE ": overflow handling",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.component = OF_FIRMWARE,
	.fix = "Check the PMU's interrupt in the firmware tables, and that the hypervisor "
	       "delivers it.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_overflows,
});

static void every_counter_on(const struct pmu *pmu, int cpu)
{
	struct probe probe = working_event_on(pmu, cpu, THAT_SAMPLES);
	int size = sound_counters(&probe);

	rule_measure_least("counters-checked", size);
	for (int sampler = 0; sampler < size; sampler++)
		expect_samples(counter_text(sampler, cpu), overflow_counter(&probe, size, sampler));
}

static void check_every_counter(const struct pmu *pmu)
{
	keep_pmu_set_up(pmu);
	visit_each_cpu(pmu, every_counter_on);
}

RULE({
	.id = "every-counter",
	.says = "Each counter of each CPU raises the overflow interrupt by itself.",
	.source = MAN_PAGE ": overflow handling",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Check that each counter's interrupt is enabled, and that the handler looks "
	       "at them all.",
	.applies = has_core_counters,
	.needs = LIVE_KERNEL,
	.check = check_every_counter,
});

static void expect_samples_after_idle(const struct full_group *full)
{
	struct overflows seen = await_member_overflows(full);

	if (overflow_fault(seen) && !seen.periods && compare_members(full).wrong)
		rule_blame("counting.after-idle", full->probe.pmu, "a counter stops in idle");
	expect_samples(counter_text(full->sampler, full->probe.cpu), seen);
}

static void after_idle_on(const struct pmu *pmu, int cpu)
{
	judge_after_idle(pmu, cpu, true, expect_samples_after_idle);
}

static void check_after_idle(const struct pmu *pmu)
{
	keep_pmu_set_up(pmu);
	visit_each_cpu(pmu, after_idle_on);
}

RULE({
	.id = "after-idle",
	.says = "Each counter of each CPU still raises it after that CPU has been idle.",
	.source = "drivers/perf/arm_pmu.c: cpu_pm_pmu_notify",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.component = OF_FIRMWARE,
	.fix = "Restore the interrupt enables, in the PMU and the interrupt controller, "
	       "after idle states that switch them off.",
	.applies = has_core_counters,
	.needs = CPU_WIDE_ACCESS,
	.check = check_after_idle,
});
