// SPDX-License-Identifier: GPL-2.0
/*
 * Qualcomm's L2 cache PMU. An event is 0xCCG: a code, in one of eight groups or columns, of which
 * each can count one code at a time. Cycles have a counter of their own.
 */
#include <inttypes.h>

#include "affinity.h"
#include "contract.h"
#include "counter.h"
#include "workload.h"

#define DOC "Documentation/admin-guide/perf/qcom_l2_pmu.rst"
#define DRIVER "drivers/perf/qcom_l2_pmu.c"

#define NR_COLUMNS 8
#define CONFIG_BITS 12
#define CYCLES 0xfe
#define EVENT(code, column) ((code) << 4 | (column))
/* Far more than a cache does of anything in a nanosecond. */
#define MAX_PER_NS 16

static const struct event_code known_events[] = {
	{ "cycles", CYCLES },	   { "dcache-ops", 0x400 },	{ "icache-ops", 0x401 },
	{ "tlbi", 0x402 },	   { "barriers", 0x403 },	{ "total-reads", 0x405 },
	{ "total-writes", 0x406 }, { "total-requests", 0x407 }, { "ldrex", 0x420 },
	{ "strex", 0x421 },	   { "clrex", 0x422 },
};

static bool is_qcom_l2(const struct pmu *pmu)
{
	return glob_matches("l2cache_[0-9]*", pmu->name);
}

static void formats(const struct pmu *pmu)
{
	expect_format_is(pmu, "l2_code", "config:4-11");
	expect_format_is(pmu, "l2_group", "config:0-3");
	if (has_events(pmu) || release_since(&pmu->machine->identity, 4, 19))
		expect_format_is(pmu, "event", "config:0-11");
}

static void events(const struct pmu *pmu)
{
	if (!has_events(pmu) && !pmu_format(pmu, "event") &&
	    !release_since(&pmu->machine->identity, 4, 19))
		rule_skip("the first versions of this driver name no events; use a newer kernel");
	for_each(event, known_events, COUNT_OF(known_events))
		expect_event_code(pmu, event->name, event->code);
}

static void cluster_owners(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");

	if (cpuset_first(&topology->online) < 0)
		rule_skip(NO_TOPOLOGY);
	if (!topology_leaders(topology, DOMAIN_L2))
		rule_skip("cacheinfo shows no separate L2 clusters; it needs two online, and "
			  "firmware that describes them (PPTT)");
	for_each_cpu(cpu, &topology->online) {
		struct cpuset cluster, named;

		if (topology_leaders(topology, DOMAIN_L2)[cpu] != cpu)
			continue;
		cluster = topology_peers(topology, DOMAIN_L2, cpu);
		named = cpuset_and(&cluster, &owners);
		if (cpuset_count(&named) != 1)
			rule_fail("cpumask", str("one CPU of the cluster %s", cpus_text(&cluster)),
				  cpus_text(&named));
	}
}

static void cluster_placement(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;
	struct probe control = working_probe(pmu);
	bool known = topology_leaders(topology, DOMAIN_L2);

	for_each_cpu(cpu, &topology->online) {
		struct cpuset placed = placed_on(&control, cpu);
		struct cpuset cluster =
			known ? topology_peers(topology, DOMAIN_L2, cpu) : topology->online;

		if (cpuset_count(&placed) != 1 || !cpuset_has(&cluster, cpuset_first(&placed)))
			rule_fail(str("an event for CPU %d", cpu),
				  str("it joins a leader on one CPU of cpumask, among %s",
				      cpus_text(&cluster)),
				  str("it joins leaders on %s", cpus_text(&placed)));
	}
}

static struct probe l2_event(const struct probe *control, uint64_t config, int group)
{
	struct probe probe = *control;

	probe.attr.config = config;
	probe.group = group;
	return probe;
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

static void code_limits(const struct pmu *pmu)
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

/* An event of each column; past the last one, cycles, which conflict only with themselves. */
static uint64_t in_column(int column, int code)
{
	return column == NR_COLUMNS ? CYCLES : EVENT(code, column);
}

static void column_leader(const struct pmu *pmu)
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

static void column_siblings(const struct pmu *pmu)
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
static void software_members(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);
	struct probe clock = software_beside(&control, PERF_COUNT_SW_CPU_CLOCK);
	struct probe faults = software_beside(&control, PERF_COUNT_SW_PAGE_FAULTS);
	int leader = open_or_skip(&clock);

	join_or_end(&control, EVENT(0x40, PERF_COUNT_SW_CPU_CLOCK), leader);
	refuse(&control, EVENT(0x42, PERF_COUNT_SW_CPU_CLOCK), leader);

	faults.group = join_or_end(&control, CYCLES, -1);
	if (expect_opens(&faults) >= 0)
		join(&control, EVENT(0x40, PERF_COUNT_SW_PAGE_FAULTS), faults.group);
}

static void hardware_leader(const struct pmu *pmu)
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
	refuse(&control, config, open_or_skip(&core));

	clock = software_beside(&control, PERF_COUNT_SW_CPU_CLOCK);
	core.group = open_or_skip(&clock);
	open_or_skip(&core);
	refuse(&control, config, core.group);
}

/* A pinned event that finds no counter goes into the error state at once. */
static int start_pinned(const struct probe *control, uint64_t config)
{
	struct probe probe = l2_event(control, config, -1);

	probe.attr.pinned = 1;
	probe.attr.disabled = 0;
	return open_or_skip(&probe);
}

static bool is_running(int fd)
{
	struct reading reading;

	return counter_try_read(fd, &reading);
}

static int start_or_skip(const struct probe *control, uint64_t config)
{
	int fd = start_pinned(control, config);

	if (!is_running(fd))
		rule_skip("another user holds the PMU's counters; stop other profilers");
	return fd;
}

static void column_scheduling(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);

	for (int column = 0; column <= NR_COLUMNS; column++) {
		uint64_t config = in_column(column, 0x40);
		const char *offender = str("{config=0x%" PRIx64 "}", config);
		int first = start_or_skip(&control, config);
		int second = start_pinned(&control, in_column(column, 0x42));

		if (is_running(first) && is_running(second))
			rule_fail(offender, "a second event of its column waits", "both run");
		probe_close(second);
		probe_close(first);
		/* Often enough to use up the counters, if one is lost each time. */
		for (int round = 0; round <= NR_COLUMNS; round++) {
			first = start_pinned(&control, config);
			if (!is_running(first)) {
				rule_fail(offender, "it runs again once it has been closed",
					  "it finds no counter");
				rule_end();
			}
			probe_close(first);
		}
	}
}

static struct reading count_briefly(const struct probe *control, uint64_t config)
{
	int fd = start_or_skip(control, config);
	struct reading reading;

	spin_for_us(1000);
	counter_read(fd);
	counter_disable(fd);
	reading = counter_read(fd);
	probe_close(fd);
	return reading;
}

static void counts_from_zero(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);

	for (int column = 0; column <= NR_COLUMNS; column++) {
		struct reading reading = count_briefly(&control, in_column(column, 0x40));

		if (reading.count / MAX_PER_NS > reading.time_running)
			rule_fail(str("{config=0x%" PRIx64 "}", in_column(column, 0x40)),
				  "no more than a cache can do in the time",
				  str("%" PRIu64 " in %" PRIu64 " ns", reading.count,
				      reading.time_running));
	}
}

static void cycles_count(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);
	struct cpuset owners = pmu_cpus(pmu);

	for_each_cpu(cpu, &owners) {
		/* An idle cluster may stop its clock. */
		pin_to_cpu(cpu);
		control.cpu = cpu;
		if (!count_briefly(&control, CYCLES).count)
			rule_fail(str("cycles on CPU %d", cpu), "a count", "0");
	}
}

static void errnos(const struct pmu *pmu)
{
	expect_system_errnos(pmu, EOPNOTSUPP, EOPNOTSUPP, EINVAL);
}

static const struct rule rules[] = {
	{
		.id = "formats",
		.says = "The formats l2_code, l2_group and event lay out an event as 0xCCG.",
		.source = DOC,
		.fix = "Correct the format attribute.",
		.applies = is_qcom_l2,
		.check = formats,
	},
	{
		.id = "events",
		.says = "The 11 named events are there, each with its number.",
		.source = DRIVER ": l2_cache_pmu_events",
		.fix = "Correct the event attribute.",
		.applies = is_qcom_l2,
		.check = events,
	},
	{
		.id = "cluster-owners",
		.says = "cpumask names one CPU of each online L2 cluster.",
		.source = DOC,
		.fix = "Check each cluster's _UID against MPIDR, and the driver's online callback.",
		.applies = is_qcom_l2,
		.check = cluster_owners,
	},
	{
		.id = "cluster-placement",
		.says = "An event opened for any CPU goes to the owner of that CPU's cluster.",
		.source = DRIVER ": l2_cache_event_init",
		.fix = "End event_init() by setting event->cpu to the cluster's owner.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = cluster_placement,
	},
	{
		.id = "code-limits",
		.says = "Codes up to 0xff in groups up to 7 open, as do cycles (0xfe), and nothing "
			"else.",
		.source = DOC,
		.fix = "Correct the test of attr.config in event_init().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = code_limits,
	},
	{
		.id = "column-leader",
		.says = "An event may join a leader of any column but its own.",
		.source = DOC,
		.fix = "Compare the low four bits of the event and its leader in event_init().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = column_leader,
	},
	{
		.id = "column-siblings",
		.says = "An event may not join a group in which a sibling has its column.",
		.source = DOC,
		.fix = "Compare the low four bits of the event and every sibling in event_init().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = column_siblings,
	},
	{
		.id = "software-members",
		.says = "A software leader or sibling is accepted, and takes no column.",
		.source = DRIVER ": l2_cache_event_init",
		.fix = "Leave is_software_event() members out of each group test.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = software_members,
	},
	{
		.id = "hardware-leader",
		.says = "An event may not join a group that holds another hardware PMU's event.",
		.source = DRIVER ": l2_cache_event_init",
		.fix = "Refuse a leader or sibling of another PMU, unless it is software.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = hardware_leader,
	},
	{
		.id = "column-scheduling",
		.says = "Separate events of one column never run at once, and closing one frees "
			"it.",
		.source = DOC,
		.fix = "Claim the column and a counter in add(), and release both in del().",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = column_scheduling,
	},
	{
		.id = "counts-from-zero",
		.says = "The value that a counter is preloaded with is no part of the count.",
		.source = DRIVER ": l2_cache_cluster_set_period",
		.fix = "Set prev_count to the value written, and read the same register back.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = counts_from_zero,
	},
	{
		.id = "cycles-count",
		.says = "Each busy cluster counts cycles.",
		.source = DOC,
		.fix = "Check that start() and pmu_enable() enable the counter and the PMU.",
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
		.check = cycles_count,
	},
	{
		.id = "errnos",
		.says = "Sampling and tasks get EOPNOTSUPP; a task on a CPU and exclude bits, "
			"EINVAL.",
		.source = DRIVER ": l2_cache_event_init",
		.fix = "Keep the errno: perf chooses its message and its fallback by it.",
		.level = SHOULD,
		.applies = is_qcom_l2,
		.needs = CPU_WIDE_ACCESS,
		.check = errnos,
	},
};

SUITE_MAIN("qcom_l2", "Qualcomm's L2 cache PMU, l2cache_0", rules)
