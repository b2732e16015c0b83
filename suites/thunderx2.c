// SPDX-License-Identifier: GPL-2.0
/* The uncore PMUs of a ThunderX2 socket: L3 cache, memory controller and socket link. */
#include <string.h>

#include "affinity.h"
#include "counter.h"
#include "options.h"
#include "registers.h"
#include "thunderx2/driven.h"
#include "thunderx2/units.h"
#include "workload.h"

#define DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"
#define DRIVER "drivers/perf/thunderx2_pmu.c"
#define DRIVES_REGISTERS (CPU_WIDE_ACCESS | DISRUPTIVE)

#define MAX_SOCKETS 64
#define TWICE_THE_L3 (64 << 20)

static bool is_thunderx2(const struct pmu *pmu)
{
	return unit_of(pmu);
}

static bool is_driven(const struct pmu *pmu)
{
	return is_thunderx2(pmu) && parse_unit_name(pmu).channel < 0 && has_ram_registers(pmu);
}

static bool is_driven_and_32_bit(const struct pmu *pmu)
{
	return is_driven(pmu) && unit_of(pmu) != &units[CCPI2];
}

static bool machine_has_units(const struct pmu *whole)
{
	for_each_pmu(pmu, whole->machine)
		if (is_thunderx2(pmu))
			return true;
	return false;
}

static void skip_without_numa(const struct machine *machine)
{
	const char *cmdline = capture_get(&machine->capture, "/proc/cmdline");

	if (cmdline && strstr(cmdline, "numa=off"))
		rule_skip("the driver tells sockets by their NUMA node; boot without numa=off");
}

static bool knows_nodes(const struct machine *machine)
{
	return cpuset_first(&machine->topology.online) >= 0 &&
	       attributes_under(machine->capture.files, NODE_ROOT "/").count;
}

static void name(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);
	int socket = parse_unit_name(pmu).socket;
	struct cpuset cpus;

	skip_without_numa(pmu->machine);
	if (socket < 0)
		rule_fail("the PMU's name",
			  str("%sNODE%s", unit->prefix,
			      unit->channel_events ?
				      str(", and perhaps a channel below %d", unit->channels) :
				      ""),
			  quoted(pmu->name));
	else if (knows_nodes(pmu->machine) &&
		 !topology_node_cpus(&pmu->machine->topology, socket, &cpus))
		rule_fail("the PMU's name", "the number of a NUMA node",
			  str("there is no node %d", socket));
}

static void expect_unit(const struct machine *machine, const struct unit *unit, int socket,
			bool per_channel)
{
	for (int channel = 0; channel < (per_channel ? unit->channels : 1); channel++) {
		const char *wanted = per_channel ? str("%s%d_%d", unit->prefix, socket, channel) :
						   str("%s%d", unit->prefix, socket);

		if (!find_pmu_named(machine, wanted))
			rule_fail(wanted, str("socket %d has this PMU", socket), "no such PMU");
	}
}

static void sockets(const struct pmu *whole)
{
	const struct machine *machine = whole->machine;
	bool present[MAX_SOCKETS] = { 0 }, per_channel = false, has_ccpi2 = false;
	int nr_sockets = 0;

	skip_without_numa(machine);
	if (!find_pmu_named(machine, "software"))
		rule_skip("the capture lacks even the software PMU; capture every PMU");
	for_each_pmu(pmu, machine) {
		struct unit_name parsed;

		if (!is_thunderx2(pmu))
			continue;
		parsed = parse_unit_name(pmu);
		if (parsed.socket >= 0 && parsed.socket < MAX_SOCKETS)
			present[parsed.socket] = true;
		per_channel |= parsed.channel >= 0;
		has_ccpi2 |= unit_of(pmu) == &units[CCPI2];
	}
	for (int socket = 0; socket < MAX_SOCKETS; socket++) {
		struct cpuset cpus;

		if (!present[socket] && !(topology_node_cpus(&machine->topology, socket, &cpus) &&
					  cpuset_first(&cpus) >= 0))
			continue;
		nr_sockets++;
		expect_unit(machine, &units[L3C], socket, per_channel);
		expect_unit(machine, &units[DMC], socket, per_channel);
		if (has_ccpi2)
			expect_unit(machine, &units[CCPI2], socket, false);
	}
	/* Older firmware does not list the link. */
	if (!has_ccpi2 && !per_channel && nr_sockets > 1 &&
	    release_since(&machine->identity, 5, 10))
		rule_warn("uncore_ccpi2_*", "a PMU for the link between the sockets",
			  "none; does the firmware list CAV901E?");
	if (!knows_nodes(machine))
		rule_skip(
			"the capture has no NUMA nodes, so a whole socket may be missing; make it "
			"with `pmucheck snapshot`");
}

static void format(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);

	/* A field cut down to the valid codes encodes them all the same. */
	if (!format_is(pmu, "event",
		       str("config:0-%d", 63 - __builtin_clzll(unit->code_limit - 1))))
		expect_format_is(pmu, "event", unit->format);
}

static void events(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);
	bool per_channel = parse_unit_name(pmu).channel >= 0;

	for (const struct event_code *event = per_channel ? unit->channel_events : unit->events;
	     event->name; event++)
		expect_event_code(pmu, event->name, event->code);
}

static void cpumask_node(const struct pmu *pmu)
{
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask"), node;
	int socket = parse_unit_name(pmu).socket;

	if (!knows_nodes(pmu->machine))
		rule_skip("the capture has no NUMA nodes; make it with `pmucheck snapshot`");
	if (socket < 0 || !topology_node_cpus(&pmu->machine->topology, socket, &node))
		rule_skip("the PMU's name gives no NUMA node; see the rule `name`");
	if (cpuset_first(&node) < 0)
		rule_skip("none of the socket's CPUs is online; bring one online");
	if (cpuset_count(&owners) != 1 || !cpuset_has(&node, cpuset_first(&owners)))
		rule_fail("cpumask",
			  str("one CPU of node %d, which has %s", socket, cpus_text(&node)),
			  quoted(pmu_file(pmu, "cpumask")));
}

static void placement(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);

	for_each_cpu(cpu, &pmu->machine->topology.online) {
		struct cpuset placed = placed_on(&control, cpu);

		if (cpuset_first(&placed) < 0)
			rule_fail(str("an event for CPU %d", cpu),
				  "it moves to the CPU in cpumask, and so can join a leader there",
				  "it is refused");
	}
}

static void code_range(const struct pmu *pmu)
{
	struct probe probe = working_probe(pmu);
	uint64_t limit = unit_of(pmu)->code_limit;

	for (probe.attr.config = 0; probe.attr.config < limit; probe.attr.config++)
		probe_close(expect_opens(&probe));
	expect_refusal(&probe, EINVAL);
	for (int bit = 0; bit < 64; bit++) {
		probe.attr.config = 1ULL << bit | 1;
		if (probe.attr.config > limit)
			expect_refusal(&probe, EINVAL);
	}
}

static void format_usable(const struct pmu *pmu)
{
	struct probe probe = working_probe(pmu);
	const struct format *event = pmu_format(pmu, "event");

	if (!event)
		rule_skip("the PMU has no event format; see the rule `format`");
	for (int bit = 0; bit < 64; bit++) {
		int error;

		probe.attr.config = event->field.mask & 1ULL << bit;
		error = probe.attr.config ? probe_errno(&probe) : 0;
		if (error)
			rule_fail(str("bit %d of format/event", bit), "a valid code has it",
				  str("even alone it is %s", outcome_text(error)));
	}
}

/* The leader stays disabled, so nothing runs and nobody is disturbed. */
static void fill_group(const struct probe *control, bool with_software)
{
	struct probe member = *control,
		     software = software_beside(control, PERF_COUNT_SW_CPU_CLOCK);
	int counters = unit_of(control->pmu)->counters;

	if (with_software) {
		member.group = software.group = open_or_skip(&software);
		open_or_skip(&software);
	}
	for (int i = 0; i < counters; i++) {
		int fd;

		member.attr.disabled = member.group < 0;
		fd = probe_open(&member);
		if (fd < 0) {
			rule_fail(with_software ? "a group with software events" : "a group",
				  str("room for %d events", counters),
				  str("event %d is %s", i + 1, outcome_text(-fd)));
			return;
		}
		if (member.group < 0)
			member.group = fd;
	}
	expect_refusal(&member, EINVAL);
}

static void counters(const struct pmu *pmu)
{
	struct probe control = working_probe(pmu);

	fill_group(&control, false);
	fill_group(&control, true);
}

static void errnos(const struct pmu *pmu)
{
	expect_system_errnos(pmu, EINVAL, EINVAL, EINVAL);
}

static bool counts_traffic(int fd)
{
	uint64_t before = counter_read(fd).count;

	miss_caches(TWICE_THE_L3);
	return counter_read(fd).count != before;
}

static void keeps_counting(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);
	struct probe probe = working_probe(pmu);
	int first, second;

	if (unit == &units[CCPI2] && !options.disruptive)
		rule_skip("stopping a CCPI2 event stops other users' too; allow that with "
			  "--disruptive");
	pin_to_cpu(probe.cpu);
	probe.attr.config = unit->events->code;
	probe.attr.disabled = 0;
	first = open_or_skip(&probe);
	second = open_or_skip(&probe);
	if (!counts_traffic(first))
		rule_skip("%s does not count under memory traffic; try with both sockets busy, and "
			  "no other profiler",
			  unit->events->name);
	counter_disable(second);
	if (!counts_traffic(first))
		rule_fail(unit->events->name, "it counts on after another event's stop",
			  "it stands still");
}

static const struct rule rules[] = {
	{
		.id = "sockets",
		.says = "Every socket has each kind of PMU, and every channel if there is one for "
			"each.",
		.source = DOC,
		.fix = "Look for the driver's probe errors in dmesg, and check each CAV901C "
		       "device.",
		.whole_system = true,
		.applies = machine_has_units,
		.check = sockets,
	},
	{
		.id = "name",
		.says = "A PMU is named after its unit and its socket's NUMA node.",
		.source = DOC,
		.fix = "A node of -1 means that the firmware's _PXM or SRAT is missing or broken.",
		.applies = is_thunderx2,
		.check = name,
	},
	{
		.id = "format",
		.says = "The event format is the low 5 bits of config, or the low 10 on CCPI2.",
		.source = DRIVER ": format_attr_event",
		.fix = "Correct the format attribute.",
		.applies = is_thunderx2,
		.check = format,
	},
	{
		.id = "events",
		.says = "The unit's named events are there, each with its number.",
		.source = DRIVER ": the event IDs",
		.fix = "Correct the event attribute.",
		.applies = is_thunderx2,
		.check = events,
	},
	{
		.id = "cpumask-node",
		.says = "cpumask names one CPU, of the PMU's own node.",
		.source = DOC,
		.fix = "Choose the owner from cpumask_of_node(), at probe and on hotplug.",
		.applies = is_thunderx2,
		.check = cpumask_node,
	},
	{
		.id = "placement",
		.says = "An event opened for any CPU goes to the CPU in cpumask.",
		.source = DRIVER ": tx2_uncore_event_init",
		.fix = "Set event->cpu to the owner; counters are allocated without a lock.",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = placement,
	},
	{
		.id = "code-range",
		.says = "Every code below the unit's limit opens, and no config above it.",
		.source = DRIVER ": tx2_uncore_event_init",
		.fix = "Compare all 64 bits of attr.config with max_events.",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = code_range,
	},
	{
		.id = "format-usable",
		.says = "Each bit of the event format can be set in some valid code.",
		.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-format",
		.fix = "Narrow the format, so that perf itself says which values are too large.",
		.level = SHOULD,
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = format_usable,
	},
	{
		.id = "counters",
		.says = "A group holds exactly 4 events, or 8 on CCPI2, besides any software "
			"events.",
		.source = DOC,
		.fix = "Correct max_counters, or the count in tx2_uncore_validate_event_group().",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = counters,
	},
	{
		.id = "errnos",
		.says = "Sampling, tasks and exclude bits are refused with EINVAL.",
		.source = DRIVER ": tx2_uncore_event_init",
		.fix = "Keep the errno: perf chooses its message and its fallback by it.",
		.level = SHOULD,
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = errnos,
	},
	{
		.id = "keeps-counting",
		.says = "Under memory traffic, an event counts on after another has been stopped.",
		.source = DOC,
		.fix = "Make stop() touch only its own counter.",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
		.check = keeps_counting,
	},
	{
		.id = "programs-code",
		.says = "Starting an event puts its code in a counter, and stopping it stops that "
			"counter.",
		.source = DRIVER ": start_event, stop_event",
		.fix = "Check the control register's offset, shift and mask.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = programs_code,
	},
	{
		.id = "exact-counts",
		.says = "Each event reports what its own counter gained, times the unit's "
			"channels.",
		.source = DRIVER ": tx2_uncore_event_update",
		.fix = "Check the data register's offset, prev_count and prorate_factor.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = exact_counts,
	},
	{
		.id = "wraps",
		.says = "No count is lost when a counter passes 32 bits.",
		.source = DRIVER ": tx2_uncore_event_update",
		.fix = "Take the difference modulo the counter's width: 32 bits, or 64 on CCPI2.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = wraps,
	},
	{
		.id = "polls",
		.says = "Every running 32-bit counter is read at least once in 2 seconds.",
		.source = DOC,
		.fix = "Keep the hrtimer running while any event is active.",
		.applies = is_driven_and_32_bit,
		.needs = DRIVES_REGISTERS,
		.check = polls,
	},
	{
		.id = "stop-spares-others",
		.says = "Stopping one event leaves the others counting.",
		.source = DOC,
		.fix = "Change only the event's own bits of a shared control register.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = stop_spares_others,
	},
	{
		.id = "start-spares-others",
		.says = "Starting one event leaves the others' counts as they were.",
		.source = DOC,
		.fix = "Reset only the event's own counter, or take its value as prev_count.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = start_spares_others,
	},
};

SUITE_MAIN("thunderx2", "ThunderX2's uncore PMUs (the module thunderx2_pmu)", rules)
