// SPDX-License-Identifier: GPL-2.0
/* Counts that must agree with a clock, or with one another. */
#include <inttypes.h>
#include <stdlib.h>

#include "common.h"
#include "probes/affinity.h"
#include "probes/excuse.h"
#include "workloads/workload.h"

#define RUN_US 500
/* The energy counters move about once in a millisecond. */
#define ENERGY_US 8000
#define LEAST_MILLIWATTS 10
#define MOST_MILLIWATTS 5000000

/* Over a busy run. An interrupt, a halt or a hypervisor only lowers it. */
static uint64_t percent_of_tsc(const struct probe *probe)
{
	int fd = open_control(probe);
	uint64_t most = 0;

	counter_enable(fd);
	for (int run = 0; run < RUNS_FOR_LEAST; run++) {
		uint64_t ticks = -READ_TSC(), time = -monotonic_ns(), percent;
		struct reading before = pinned_read(probe, fd), after;

		spin_for_us(RUN_US);
		after = pinned_read(probe, fd);
		ticks += READ_TSC();
		time += monotonic_ns();
		percent = (uint64_t)(100.0 * (double)(after.count - before.count) * (double)time /
				     (double)ticks /
				     (double)(after.time_running - before.time_running ?: 1));
		most = percent > most ? percent : most;
	}
	probe_close(fd);
	return most;
}

static void expect_rate_of_tsc(const struct probe *probe, const char *name)
{
	expect_measured(str("%s-percent", name), str("events/%s", name), percent_of_tsc(probe),
			100 - 100 / CLOCK_RATE_PART, 100 + 100 / CLOCK_RATE_PART,
			.expected = "in a busy task, it counts as the TSC does");
}

static void check_reference_cycles(const struct pmu *pmu)
{
	struct probe probe = as_listed(working_event(pmu, THAT_COUNTS), "ref-cycles");

	if (probe_errno(&probe) || (hypervisor_decides(pmu) && !probe_counts(&probe).count))
		rule_skip("ref-cycles are refused or silent, as a hypervisor may have them");
	expect_rate_of_tsc(&probe, "ref-cycles");
}

static bool has_reference_cycles(const struct pmu *pmu)
{
	return is_x86_core(pmu) && pmu_event(pmu, "ref-cycles");
}

RULE({
	.id = "ref-cycles",
	.says = "ref-cycles count at the rate of the TSC.",
	.source = "perf_event_open(2): PERF_COUNT_HW_REF_CPU_CYCLES",
	.oracle = BY_ARCHITECTURE,
	.breach = UNCONFIRMED_BOUND,
	.fix = "Check the event's code: on older CPUs, that of the general counters has the bus's "
	       "rate.",
	.applies = has_reference_cycles,
	.needs = REAL_HARDWARE | KERNEL_ACCESS,
	.check = check_reference_cycles,
});

static void check_frequency(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu), reference, actual;

	probe.pid = 0;
	probe.cpu = first_allowed_cpu(NULL);
	pin_to_cpu(probe.cpu);
	reference = as_listed(probe, "mperf");
	actual = as_listed(probe, "aperf");
	if (is_guest(pmu->machine) && !percent_of_tsc(&reference))
		rule_skip("MPERF stands still, as a hypervisor may have it");
	expect_rate_of_tsc(&reference, "mperf");
	expect_measured("aperf-percent", "events/aperf", percent_of_tsc(&actual),
			100 / MAX_CLOCK_RATIO, 100 * MAX_CLOCK_RATIO,
			.expected = "a frequency that a core can have");
}

static bool has_frequency_counters(const struct pmu *pmu)
{
	return is_x86(pmu) && pmu_event(pmu, "aperf") && pmu_event(pmu, "mperf");
}

RULE({
	.id = "frequency",
	.says = "MPERF counts at the rate of the TSC, and APERF at one that a core can have.",
	.source = "arch/x86/events/msr.c",
	.oracle = BY_ARCHITECTURE,
	.breach = UNCONFIRMED_BOUND,
	.fix = "Check which MSR each event reads.",
	.applies = has_frequency_counters,
	.needs = REAL_HARDWARE | KERNEL_ACCESS,
	.check = check_frequency,
});

static void check_energy(const struct pmu *pmu)
{
	struct probe probe = as_listed(working_event(pmu, THAT_RUNS), "energy-pkg");
	double joules = strtod(pmu_file(pmu, "events/energy-pkg.scale"), NULL);
	int fd = open_control(&probe);
	struct reading reading;

	counter_enable(fd);
	sleep_us(ENERGY_US);
	reading = pinned_read(&probe, fd);
	if (!reading.count && is_guest(pmu->machine))
		rule_skip("the energy stands still, as a hypervisor may have it");
	expect_measured("milliwatts", "events/energy-pkg",
			(uint64_t)((double)reading.count * joules * 1e12 /
				   (double)(reading.time_running ?: 1)),
			LEAST_MILLIWATTS, MOST_MILLIWATTS,
			.expected = "a power that a package can draw");
}

static bool has_energy(const struct pmu *pmu)
{
	return is_x86(pmu) && pmu_file(pmu, "events/energy-pkg.scale");
}

RULE({
	.id = "energy",
	.says = "By RAPL's scale, a package draws between 10 mW and 5 kW.",
	.source = "arch/x86/events/rapl.c: rapl_scale",
	.oracle = BY_ABI,
	.breach = UNCONFIRMED_BOUND,
	.fix = "Check the unit that the driver takes for this CPU, and the event's scale.",
	.applies = has_energy,
	.needs = REAL_HARDWARE | CPU_WIDE_ACCESS,
	.check = check_energy,
});

/* The four of the first level, and for each the one of the second that is a part of it. */
static const struct {
	const char *whole, *part;
} metrics[] = { { "topdown-retiring", "topdown-heavy-ops" },
		{ "topdown-bad-spec", "topdown-br-mispredict" },
		{ "topdown-fe-bound", "topdown-fetch-lat" },
		{ "topdown-be-bound", "topdown-mem-bound" } };

static int join_metric(struct group *group, const char *name)
{
	struct probe member = as_listed(group->member, name);

	return require_member(group, &member);
}

static void check_topdown(const struct pmu *pmu)
{
	struct probe probe = as_listed(working_event(pmu, THAT_COUNTS), "slots");
	struct group group = open_group(&probe, STOPPED_LEADER, 1);
	int wholes[COUNT_OF(metrics)], parts[COUNT_OF(metrics)];

	for (size_t i = 0; i < COUNT_OF(metrics); i++) {
		wholes[i] = join_metric(&group, metrics[i].whole);
		parts[i] =
			pmu_event(pmu, metrics[i].part) ? join_metric(&group, metrics[i].part) : -1;
	}
	/* The second time, the driver has reset the hardware's fractions. */
	for (int run = 0; run < 2; run++) {
		uint64_t slots, sum = 0;

		counter_enable(group.leader);
		spin_for_us(RUN_US);
		counter_disable(group.leader);
		slots = pinned_read(&probe, group.leader).count;
		for (size_t i = 0; i < COUNT_OF(metrics); i++) {
			uint64_t whole = counter_read(wholes[i]).count;

			sum += whole;
			if (parts[i] >= 0)
				expect_at_most(str("events/%s", metrics[i].part),
					       counter_read(parts[i]).count,
					       whole + slots / ROUNDED_METRICS_PART,
					       .expected = str("a part of %s", metrics[i].whole));
		}
		require_within("the sum of the four metrics", sum,
			       slots - slots / ROUNDED_METRICS_PART ?: 1,
			       slots + slots / ROUNDED_METRICS_PART, .expected = "all of the slots",
			       .leniency = if_guest(pmu));
	}
}

static bool has_metrics(const struct pmu *pmu)
{
	return is_intel_core(pmu) && pmu_event(pmu, "slots") && pmu_event(pmu, metrics->whole);
}

RULE({
	.id = "topdown",
	.says = "The four topdown metrics add up to the slots, and none is less than its part.",
	.source = "tools/perf/Documentation/topdown.txt",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Check each metric's byte, and that slots and metrics are read and reset together.",
	.applies = has_metrics,
	.needs = REAL_HARDWARE,
	.check = check_topdown,
});
