// SPDX-License-Identifier: GPL-2.0
/* What the driver accepts, alone and in a group. */
#include "columns.h"

#define DOC "Documentation/admin-guide/perf/qcom_l2_pmu.rst"
#define DRIVER "drivers/perf/qcom_l2_pmu.c"
#define CONFIG_BITS 12

static int join(const struct probe *control, uint64_t config, int group)
{
	struct probe probe = l2_event(control, config, group);

	return expect_opens(&probe);
}

static int join_or_end(const struct probe *control, uint64_t config, int group)
{
	int fd = join(control, config, group);

	if (fd < 0)
		rule_end();
	return fd;
}

static void refuse(const struct probe *control, uint64_t config, int group)
{
	struct probe probe = l2_event(control, config, group);

	expect_refused_somehow(&probe, EINVAL);
}

static void check_cluster_placement(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;
	struct probe control = working_event(pmu, THAT_OPENS);
	bool known = topology_leaders(topology, DOMAIN_L2);

	for_each_cpu(cpu, &topology->online) {
		struct cpuset placed = placed_on(&control, cpu);
		struct cpuset cluster =
			known ? topology_peers(topology, DOMAIN_L2, cpu) : topology->online;

		expect_that(cpuset_count(&placed) == 1 &&
				    cpuset_has(&cluster, cpuset_first(&placed)),
			    str("an event for CPU %d", cpu),
			    str("it joins a leader on one CPU of cpumask, among %s",
				cpus_text(&cluster)),
			    str("it joins leaders on %s", cpus_text(&placed)));
	}
}

RULE({
	.id = "cluster-placement",
	.says = "An event opened for any CPU goes to the owner of that CPU's cluster.",
	.source = DRIVER ": l2_cache_event_init",
	.oracle = BY_DRIVER,
	.breach = WRONG_CPU,
	.fix = "End event_init() by setting event->cpu to the cluster's owner.",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_cluster_placement,
});

static void check_code_limits(const struct pmu *pmu)
{
	static const uint64_t codes[] = { 0x00, CYCLES >> 4, 0x1f, 0xff };
	struct probe control = working_event(pmu, THAT_OPENS);

	for_each(code, codes, COUNT_OF(codes)) {
		for (int column = 0; column < 16; column++) {
			if (column < NR_COLUMNS || EVENT(*code, column) == CYCLES)
				probe_close(join(&control, EVENT(*code, column), -1));
			else
				refuse(&control, EVENT(*code, column), -1);
		}
	}
	for (int bit = CONFIG_BITS; bit < 64; bit++) {
		refuse(&control, 1ULL << bit, -1);
		refuse(&control, 1ULL << bit | CYCLES, -1);
	}
}

RULE({
	.id = "code-limits",
	.says = "Codes up to 0xff in groups up to 7 open, as do cycles (0xfe), and nothing "
		"else.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Correct the test of attr.config in event_init().",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_code_limits,
});

static void check_column_leader(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);

	for (int column = 0; column <= NR_COLUMNS; column++) {
		int leader = join_or_end(&control, in_column(column, 0x40), -1);

		for (int other = 0; other <= NR_COLUMNS; other++) {
			if (other == column)
				refuse(&control, in_column(other, 0x42), leader);
			else
				probe_close(join(&control, in_column(other, 0x40), leader));
		}
		probe_close(leader);
	}
}

RULE({
	.id = "column-leader",
	.says = "An event may join a leader of any column but its own.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Compare the low four bits of the event and its leader in event_init().",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_column_leader,
});

static void check_column_siblings(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);

	/* Three members leave room for a fourth, should the driver learn to check a group's size.
	 */
	for (int column = 0; column <= NR_COLUMNS; column++) {
		int leader = join_or_end(&control, in_column((column + 1) % NR_COLUMNS, 0x40), -1);
		int last = (column + 2) % NR_COLUMNS;

		join_or_end(&control, in_column(column, 0x40), leader);
		join_or_end(&control, in_column(last, 0x40), leader);
		refuse(&control, in_column(column, 0x42), leader);
		refuse(&control, in_column(last, 0x42), leader);
	}
}

RULE({
	.id = "column-siblings",
	.says = "An event may not join a group in which a sibling has its column.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = NOT_COUNTED,
	.fix = "Compare the low four bits of the event and every sibling in event_init().",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_column_siblings,
});

/* A software event's number looks like a column: cpu-clock is 0, page-faults 2. */
static void check_software_members(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct probe clock = software_beside(&control, PERF_COUNT_SW_CPU_CLOCK);
	struct probe faults = software_beside(&control, PERF_COUNT_SW_PAGE_FAULTS);
	int leader = open_control(&clock);

	join_or_end(&control, EVENT(0x40, PERF_COUNT_SW_CPU_CLOCK), leader);
	refuse(&control, EVENT(0x42, PERF_COUNT_SW_CPU_CLOCK), leader);

	faults.group = join_or_end(&control, CYCLES, -1);
	if (expect_opens(&faults) >= 0)
		join(&control, EVENT(0x40, PERF_COUNT_SW_PAGE_FAULTS), faults.group);
}

RULE({
	.id = "software-members",
	.says = "A software leader or sibling is accepted, and takes no column.",
	.source = DRIVER ": l2_cache_event_init",
	.oracle = BY_DRIVER,
	.breach = NOT_COUNTED,
	.fix = "Leave is_software_event() members out of each group test.",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_software_members,
});

static void check_hardware_leader(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS), core, clock;
	const struct pmu *core_pmu = find_core_pmu(pmu->machine, control.cpu);
	uint64_t config;

	if (!core_pmu || !find_working_probe(core_pmu, &core))
		rule_skip("there is no core PMU event to lead a group; enable the core PMU");
	core.pid = -1;
	core.cpu = control.cpu;
	/* In a column that the core event's number cannot be mistaken for. */
	config = EVENT(0x40, (core.attr.config + 1) % NR_COLUMNS);
	probe_close(join_or_end(&control, config, -1));
	refuse(&control, config, open_control(&core));

	clock = software_beside(&control, PERF_COUNT_SW_CPU_CLOCK);
	core.group = open_control(&clock);
	open_control(&core);
	refuse(&control, config, core.group);
}

RULE({
	.id = "hardware-leader",
	.says = "An event may not join a group that holds another hardware PMU's event.",
	.source = DRIVER ": l2_cache_event_init",
	.oracle = BY_DRIVER,
	.breach = BROKEN_PROMISE,
	.fix = "Refuse a leader or sibling of another PMU, unless it is software.",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_hardware_leader,
});

static void check_errnos(const struct pmu *pmu)
{
	expect_system_errnos(pmu, EOPNOTSUPP, EOPNOTSUPP, EINVAL);
}

RULE({
	.id = "errnos",
	.says = "Sampling and tasks get EOPNOTSUPP; a task on a CPU and exclude bits, "
		"EINVAL.",
	.source = DRIVER ": l2_cache_event_init",
	.oracle = BY_DRIVER,
	.breach = UNTIDY,
	.fix = "Keep the errno: perf chooses its message and its fallback by it.",
	.applies = is_qcom_l2,
	.needs = CPU_WIDE_ACCESS,
	.check = check_errnos,
});
