// SPDX-License-Identifier: GPL-2.0
/* A core PMU is whole again on each CPU that has been offline. */
#include "probes/affinity.h"
#include "probes/full_group.h"
#include "probes/unplug.h"

/* What worked before. The counting and sampling suites report what did not. */
struct health {
	int size; /* 0 if the counters cannot be told apart */
	uint64_t interrupts; /* a bit for each counter */
};

static bool samples(struct probe probe)
{
	probe.attr.sample_period = CONTROL_PERIOD;
	return has_core_counters(probe.pmu) && !probe_errno(&probe) &&
	       !overflow_fault(probe_overflows(&probe));
}

static struct health examine(const struct probe *probe)
{
	struct health health = { .size = has_core_counters(probe->pmu) ? sound_counters(probe) :
									 0 };
	bool can_sample = samples(*probe);

	for (int sampler = 0; can_sample && sampler < health.size; sampler++)
		if (!overflow_fault(overflow_counter(probe, health.size, sampler)))
			health.interrupts |= 1ULL << sampler;
	return health;
}

static bool expect_control_counts(const struct probe *probe)
{
	int fd = expect_opens(probe);
	struct reading reading;

	if (fd < 0)
		return false;
	probe_close(fd);
	reading = probe_counts(probe);
	if (!reading.time_running)
		skip_if_held(probe->pmu, all_counters_missing(probe->pmu));
	expect_at_least("cycles on a CPU that was offline", reading.count, 1,
			.expected = "a count above 0", .seen = str("0 on CPU %d", probe->cpu));
	return reading.count;
}

static void expect_health(const struct probe *probe, struct health before)
{
	struct counter_comparison comparison;
	int size;

	if (!expect_control_counts(probe) || !before.size)
		return;
	size = count_free_counters(probe, before.size);
	expect_at_least(str("the counters of CPU %d", probe->cpu), size, before.size,
			.expected = str("%d are free, as before it was offline", before.size),
			.seen = str("%d are", size),
			.leniency = if_held(find_holders(probe->pmu, ANY_INTERFERENCE)));
	comparison = compare_counters(probe, size);
	expect_counters_alike(&comparison, size, probe->cpu, "cycles after hotplug", false);
	for (int sampler = 0; sampler < size; sampler++) {
		const char *fault;

		if (!((before.interrupts & ~comparison.wrong) >> sampler & 1))
			continue;
		fault = overflow_fault(overflow_counter(probe, size, sampler));
		expect_that(!fault, counter_text(sampler, probe->cpu),
			    "a sample at each period, as before the CPU was offline", fault);
	}
}

static void check_counts_again(const struct pmu *pmu)
{
	struct cpuset cpus = cpus_to_visit(pmu), victims = unpluggable(&cpus);
	bool any = false;

	keep_pmu_set_up(pmu);
	for_each_cpu(cpu, &victims) {
		struct cpuset others = *allowed_cpus();
		struct probe probe;
		struct health before;

		cpuset_remove(&others, cpu);
		if (cpuset_first(&others) < 0)
			break;
		probe = working_event_on(pmu, cpu, THAT_COUNTS);
		before = examine(&probe);
		pin_to_cpu(cpuset_first(&others));
		if (!try_offline(cpu))
			continue;
		bring_back(cpu);
		visit_cpu(cpu);
		expect_health(&probe, before);
		any = true;
	}
	if (!any)
		rule_skip(
			"it needs two CPUs to run on, and one of the PMU's that can be unplugged");
}

RULE({
	.id = "counts-again",
	.says = "On each CPU that has been offline, every counter counts and raises the "
		"overflow interrupt again.",
	.source = "drivers/perf/arm_pmu.c: arm_perf_starting_cpu",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Set the PMU up again in the CPU's starting callback.",
	.applies = is_core_pmu,
	.needs = DISRUPTIVE,
	.may_damage = true,
	.check = check_counts_again,
});
