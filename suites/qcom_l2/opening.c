// SPDX-License-Identifier: GPL-2.0
/* What the driver accepts, alone and in a group. */
#include "checks.h"

#define CONFIG_BITS 12

struct probe l2_event(const struct probe *control, uint64_t config, int group)
{
	struct probe probe = *control;

	probe.attr.config = config;
	probe.group = group;
	return probe;
}

uint64_t in_column(int column, int code)
{
	return column == NR_COLUMNS ? CYCLES : EVENT(code, column);
}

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

	expect_refusal(&probe, EINVAL);
}

void check_cluster_placement(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;
	struct probe control = working_probe(pmu);
	bool known = topology_leaders(topology, DOMAIN_L2);

	for_each_cpu(cpu, &topology->online) {
		struct cpuset placed = placed_on(&control, cpu);
		struct cpuset cluster =
			known ? topology_peers(topology, DOMAIN_L2, cpu) : topology->online;

		if (breached(cpuset_count(&placed) != 1 ||
			     !cpuset_has(&cluster, cpuset_first(&placed))))
			rule_fail(str("an event for CPU %d", cpu),
				  str("it joins a leader on one CPU of cpumask, among %s",
				      cpus_text(&cluster)),
				  str("it joins leaders on %s", cpus_text(&placed)));
	}
}

void check_code_limits(const struct pmu *pmu)
{
	static const uint64_t codes[] = { 0x00, CYCLES >> 4, 0x1f, 0xff };
	struct probe control = working_probe(pmu);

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

void check_column_leader(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);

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

void check_column_siblings(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);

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

/* A software event's number looks like a column: cpu-clock is 0, page-faults 2. */
void check_software_members(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);
	struct probe clock = software_beside(&control, PERF_COUNT_SW_CPU_CLOCK);
	struct probe faults = software_beside(&control, PERF_COUNT_SW_PAGE_FAULTS);
	int leader = open_control(&clock);

	join_or_end(&control, EVENT(0x40, PERF_COUNT_SW_CPU_CLOCK), leader);
	refuse(&control, EVENT(0x42, PERF_COUNT_SW_CPU_CLOCK), leader);

	faults.group = join_or_end(&control, CYCLES, -1);
	if (expect_opens(&faults) >= 0)
		join(&control, EVENT(0x40, PERF_COUNT_SW_PAGE_FAULTS), faults.group);
}

void check_hardware_leader(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu), core, clock;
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

void check_errnos(const struct pmu *pmu)
{
	expect_system_errnos(pmu, EOPNOTSUPP, EOPNOTSUPP, EINVAL);
}
