// SPDX-License-Identifier: GPL-2.0
/* Which PMUs a socket has, and what sysfs says of each. */
#include <string.h>

#include "drivers/thunderx2.h"
#include "probes/contract.h"

#define DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"
#define DRIVER "drivers/perf/thunderx2_pmu.c"
#define MAX_SOCKETS 64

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

static void expect_unit(const struct machine *machine, const struct unit *unit, int socket,
			bool per_channel)
{
	for (int channel = 0; channel < (per_channel ? unit->channels : 1); channel++) {
		const char *wanted = per_channel ? str("%s%d_%d", unit->prefix, socket, channel) :
						   str("%s%d", unit->prefix, socket);

		expect_that(find_pmu_named(machine, wanted), wanted,
			    str("socket %d has this PMU", socket), "no such PMU");
	}
}

static void check_sockets(const struct pmu *whole)
{
	const struct machine *machine = whole->machine;
	bool present[MAX_SOCKETS] = { 0 }, per_channel = false, has_ccpi2 = false;
	int nr_sockets = 0;

	skip_without_numa(machine);
	if (may_be_left_out(whole))
		return;
	if (!find_pmu_named(machine, "software"))
		rule_skip("the capture lacks even the software PMU; capture every PMU");
	for_each_pmu(pmu, machine) {
		struct unit_name parsed;

		if (!unit_of(pmu))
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
	if (!nr_sockets)
		rule_skip("no PMU's name gives a socket; see the rule `name`");
	/* Older firmware does not list the link. */
	if (!has_ccpi2 && !per_channel && nr_sockets > 1 &&
	    !release_excuses(whole, THUNDERX2_CCPI2))
		rule_breach("uncore_ccpi2_*", "a PMU for the link between the sockets",
			    "none; does the firmware list CAV901E?", .warns = true);
	if (!knows_nodes(machine))
		rule_skip(
			"the capture has no NUMA nodes, so a whole socket may be missing; make it "
			"with `pmucheck snapshot`");
}

static bool machine_has_units(const struct pmu *whole)
{
	for_each_pmu(pmu, whole->machine)
		if (is_thunderx2(pmu))
			return true;
	return false;
}

RULE({
	.id = "sockets",
	.says = "Every socket has each kind of PMU, and every channel if there is one for "
		"each.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_IDENTITY,
	.component = OF_FIRMWARE,
	.fix = "Look for the driver's probe errors in dmesg, and check each CAV901C "
	       "device.",
	.whole_system = true,
	.applies = machine_has_units,
	.check = check_sockets,
});

static void check_name(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);
	int socket = parse_unit_name(pmu).socket;
	struct cpuset cpus;

	skip_without_numa(pmu->machine);
	if (!expect_that(socket >= 0, "the PMU's name",
			 str("%sNODE%s", unit->prefix,
			     unit->channel_events ?
				     str(", and perhaps a channel below %d", unit->channels) :
				     ""),
			 quoted(pmu->name)))
		return;
	if (knows_nodes(pmu->machine))
		expect_that(topology_node_cpus(&pmu->machine->topology, socket, &cpus),
			    "the PMU's name", "the number of a NUMA node",
			    str("there is no node %d", socket));
}

RULE({
	.id = "name",
	.says = "A PMU is named after its unit and its socket's NUMA node.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_IDENTITY,
	.component = OF_FIRMWARE,
	.fix = "A node of -1 means that the firmware's _PXM or SRAT is missing or broken.",
	.applies = is_thunderx2,
	.check = check_name,
});

static void check_format(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);

	/* A field cut down to the valid codes encodes them all the same. */
	if (!evidence(format_is(pmu, "event",
				str("config:0-%d", 63 - __builtin_clzll(unit->code_limit - 1)))))
		expect_format_is(pmu, "event", unit->format);
}

RULE({
	.id = "format",
	.says = "The event format is the low 5 bits of config, or the low 10 on CCPI2.",
	.source = DRIVER ": format_attr_event",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the format attribute.",
	.applies = is_thunderx2,
	.check = check_format,
});

static void check_events(const struct pmu *pmu)
{
	const struct unit *unit = unit_of(pmu);
	bool per_channel = parse_unit_name(pmu).channel >= 0;

	for (const struct event_code *event = per_channel ? unit->channel_events : unit->events;
	     event->name; event++)
		expect_event_code(pmu, event->name, event->code);
}

RULE({
	.id = "events",
	.says = "The unit's named events are there, each with its number.",
	.source = DRIVER ": the event IDs",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the event attribute.",
	.applies = is_thunderx2,
	.check = check_events,
});

static void check_cpumask_node(const struct pmu *pmu)
{
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask"), node;
	int socket = parse_unit_name(pmu).socket;

	if (!knows_nodes(pmu->machine))
		rule_skip("the capture has no NUMA nodes; make it with `pmucheck snapshot`");
	if (socket < 0 || !topology_node_cpus(&pmu->machine->topology, socket, &node))
		rule_skip("the PMU's name gives no NUMA node; see the rule `name`");
	if (cpuset_first(&node) < 0)
		rule_skip("none of the socket's CPUs is online; bring one online");
	expect_that(cpuset_count(&owners) == 1 && cpuset_has(&node, cpuset_first(&owners)),
		    "cpumask", str("one CPU of node %d, which has %s", socket, cpus_text(&node)),
		    quoted(pmu_file(pmu, "cpumask")));
}

RULE({
	.id = "cpumask-node",
	.says = "cpumask names one CPU, of the PMU's own node.",
	.source = DOC,
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Choose the owner from cpumask_of_node(), at probe and on hotplug.",
	.applies = is_thunderx2,
	.check = check_cpumask_node,
});
