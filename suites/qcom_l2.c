// SPDX-License-Identifier: GPL-2.0
/*
 * Qualcomm's L2 cache PMU. An event is 0xCCG: a code, in one of eight groups or columns, of which
 * each can count one code at a time. Cycles have a counter of their own.
 */
#include "qcom_l2/checks.h"

#define DOC "Documentation/admin-guide/perf/qcom_l2_pmu.rst"
#define DRIVER "drivers/perf/qcom_l2_pmu.c"

static bool is_qcom_l2(const struct pmu *pmu)
{
	return glob_matches("l2cache_[0-9]*", pmu->name);
}

static const struct rule rules[] = {
	{
		.id = "formats",
		.says = "The formats l2_code, l2_group and event lay out an event as 0xCCG.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Correct the format attribute.",
		.applies = is_qcom_l2,
		.check = check_formats,
	},
	{
		.id = "events",
		.says = "The 11 named events are there, each with its number.",
		.source = DRIVER ": l2_cache_pmu_events",
		.oracle = BY_DRIVER,
		.fix = "Correct the event attribute.",
		.applies = is_qcom_l2,
		.check = check_events,
	},
	{
		.id = "cluster-owners",
		.says = "cpumask names one CPU of each online L2 cluster.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Check each cluster's _UID against MPIDR, and the driver's online callback.",
		.applies = is_qcom_l2,
		.check = check_cluster_owners,
	},
	{
		.id = "cluster-placement",
		.says = "An event opened for any CPU goes to the owner of that CPU's cluster.",
		.source = DRIVER ": l2_cache_event_init",
		.oracle = BY_DRIVER,
		.fix = "End event_init() by setting event->cpu to the cluster's owner.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_cluster_placement,
	},
	{
		.id = "code-limits",
		.says = "Codes up to 0xff in groups up to 7 open, as do cycles (0xfe), and nothing "
			"else.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Correct the test of attr.config in event_init().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_code_limits,
	},
	{
		.id = "column-leader",
		.says = "An event may join a leader of any column but its own.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Compare the low four bits of the event and its leader in event_init().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_column_leader,
	},
	{
		.id = "column-siblings",
		.says = "An event may not join a group in which a sibling has its column.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Compare the low four bits of the event and every sibling in event_init().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_column_siblings,
	},
	{
		.id = "software-members",
		.says = "A software leader or sibling is accepted, and takes no column.",
		.source = DRIVER ": l2_cache_event_init",
		.oracle = BY_DRIVER,
		.fix = "Leave is_software_event() members out of each group test.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_software_members,
	},
	{
		.id = "hardware-leader",
		.says = "An event may not join a group that holds another hardware PMU's event.",
		.source = DRIVER ": l2_cache_event_init",
		.oracle = BY_DRIVER,
		.fix = "Refuse a leader or sibling of another PMU, unless it is software.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_hardware_leader,
	},
	{
		.id = "column-scheduling",
		.says = "Separate events of one column never run at once, and closing one frees "
			"it.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Claim the column and a counter in add(), and release both in del().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_column_scheduling,
	},
	{
		.id = "counts-from-zero",
		.says = "The value that a counter is preloaded with is no part of the count.",
		.source = DRIVER ": l2_cache_cluster_set_period",
		.oracle = BY_ABI,
		.fix = "Set prev_count to the value written, and read the same register back.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_counts_from_zero,
	},
	{
		.id = "cycles-count",
		.says = "Each busy cluster counts cycles.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Check that start() and pmu_enable() enable the counter and the PMU.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
		.check = check_cycles_count,
	},
	{
		.id = "errnos",
		.says = "Sampling and tasks get EOPNOTSUPP; a task on a CPU and exclude bits, "
			"EINVAL.",
		.source = DRIVER ": l2_cache_event_init",
		.oracle = BY_DRIVER,
		.fix = "Keep the errno: perf chooses its message and its fallback by it.",
		.level = SHOULD,
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_errnos,
	},
};

SUITE_MAIN("qcom_l2", "Qualcomm's L2 cache PMU, l2cache_0", rules)
