// SPDX-License-Identifier: GPL-2.0
/* Which events get a counter, and what they count. */
#include <inttypes.h>

#include "columns.h"
#include "probes/affinity.h"
#include "probes/control.h"
#include "workloads/workload.h"

#define DOC "Documentation/admin-guide/perf/qcom_l2_pmu.rst"
#define DRIVER "drivers/perf/qcom_l2_pmu.c"

/* A pinned event that finds no counter goes into the error state at once. */
static int start_pinned(const struct probe *control, uint64_t config)
{
	struct probe probe = l2_event(control, config, -1);

	probe.attr.pinned = 1;
	probe.attr.disabled = 0;
	return open_control(&probe);
}

static int start_running(const struct probe *control, uint64_t config)
{
	struct probe probe = l2_event(control, config, -1);
	int fd = start_pinned(control, config);

	if (!is_scheduled(fd))
		end_without_counter(&probe, fd, ANY_INTERFERENCE);
	return fd;
}

static void check_column_scheduling(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);

	for (int column = 0; column <= NR_COLUMNS; column++) {
		uint64_t config = in_column(column, 0x40);
		const char *offender = str("{config=0x%" PRIx64 "}", config);
		int first = start_running(&control, config);
		int second = start_pinned(&control, in_column(column, 0x42));

		expect_that(!is_scheduled(first) || !is_scheduled(second), offender,
			    "a second event of its column waits", "both run");
		probe_close(second);
		probe_close(first);
		/* Often enough to use up the counters, if one is lost each time. */
		for (int round = 0; round <= NR_COLUMNS; round++) {
			first = start_pinned(&control, config);
			if (!is_scheduled(first)) {
				skip_if_held(pmu, ANY_INTERFERENCE);
				rule_breach(offender, "it runs again once it has been closed",
					    "it finds no counter");
				rule_end();
			}
			probe_close(first);
		}
	}
}

RULE({
	.id = "column-scheduling",
	.says = "Separate events of one column never run at once, and closing one frees "
		"it.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Claim the column and a counter in add(), and release both in del().",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.may_damage = true,
	.check = check_column_scheduling,
});

static struct reading count_briefly(const struct probe *control, uint64_t config)
{
	int fd = start_running(control, config);
	struct reading reading;

	spin_for_us(SHORT_RUN_US);
	counter_read(fd);
	counter_disable(fd);
	reading = counter_read(fd);
	probe_close(fd);
	return reading;
}

static void check_counts_from_zero(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	bool has_moved = false;

	for (int column = 0; column <= NR_COLUMNS; column++) {
		struct reading reading = count_briefly(&control, in_column(column, 0x40));

		has_moved |= reading.count != 0;
		expect_at_most(str("{config=0x%" PRIx64 "}", in_column(column, 0x40)),
			       reading.count,
			       (reading.time_running + 1) * MAX_CACHE_COUNT_PER_NS - 1,
			       .expected = "no more than a cache can do in the time",
			       .seen = str("%" PRIu64 " in %" PRIu64 " ns", reading.count,
					   reading.time_running));
	}
	need_movement(pmu, has_moved);
}

RULE({
	.id = "counts-from-zero",
	.says = "The value that a counter is preloaded with is no part of the count.",
	.source = DRIVER ": l2_cache_cluster_set_period",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Set prev_count to the value written, and read the same register back.",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_counts_from_zero,
});

static void check_cycles_count(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct cpuset owners = pmu_cpus(pmu);

	for_each_cpu(cpu, &owners) {
		/* An idle cluster may stop its clock. */
		pin_to_cpu(cpu);
		control.cpu = cpu;
		expect_at_least(str("cycles on CPU %d", cpu), count_briefly(&control, CYCLES).count,
				1, .expected = "a count");
	}
}

RULE({
	.id = "cycles-count",
	.says = "Each busy cluster counts cycles.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Check that start() and pmu_enable() enable the counter and the PMU.",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
	.check = check_cycles_count,
});
