// SPDX-License-Identifier: GPL-2.0
/* The uncore PMUs of a ThunderX2 socket: L3 cache, memory controller and socket link. */
#include "probes/registers.h"
#include "thunderx2/checks.h"

#define DOC "Documentation/admin-guide/perf/thunderx2-pmu.rst"
#define DRIVER "drivers/perf/thunderx2_pmu.c"
#define DRIVES_REGISTERS (CPU_WIDE_ACCESS | DISRUPTIVE)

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

static const struct rule rules[] = {
	{
		.id = "sockets",
		.says = "Every socket has each kind of PMU, and every channel if there is one for "
			"each.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Look for the driver's probe errors in dmesg, and check each CAV901C "
		       "device.",
		.whole_system = true,
		.applies = machine_has_units,
		.check = check_sockets,
	},
	{
		.id = "name",
		.says = "A PMU is named after its unit and its socket's NUMA node.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "A node of -1 means that the firmware's _PXM or SRAT is missing or broken.",
		.applies = is_thunderx2,
		.check = check_name,
	},
	{
		.id = "format",
		.says = "The event format is the low 5 bits of config, or the low 10 on CCPI2.",
		.source = DRIVER ": format_attr_event",
		.oracle = BY_DRIVER,
		.fix = "Correct the format attribute.",
		.applies = is_thunderx2,
		.check = check_format,
	},
	{
		.id = "events",
		.says = "The unit's named events are there, each with its number.",
		.source = DRIVER ": the event IDs",
		.oracle = BY_DRIVER,
		.fix = "Correct the event attribute.",
		.applies = is_thunderx2,
		.check = check_events,
	},
	{
		.id = "cpumask-node",
		.says = "cpumask names one CPU, of the PMU's own node.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Choose the owner from cpumask_of_node(), at probe and on hotplug.",
		.applies = is_thunderx2,
		.check = check_cpumask_node,
	},
	{
		.id = "placement",
		.says = "An event opened for any CPU goes to the CPU in cpumask.",
		.source = DRIVER ": tx2_uncore_event_init",
		.oracle = BY_DRIVER,
		.fix = "Set event->cpu to the owner; counters are allocated without a lock.",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_placement,
	},
	{
		.id = "code-range",
		.says = "Every code below the unit's limit opens, and no config above it.",
		.source = DRIVER ": tx2_uncore_event_init",
		.oracle = BY_DRIVER,
		.fix = "Compare all 64 bits of attr.config with max_events.",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_code_range,
	},
	{
		.id = "format-usable",
		.says = "Each bit of the event format can be set in some valid code.",
		.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-format",
		.oracle = BY_ABI,
		.fix = "Narrow the format, so that perf itself says which values are too large.",
		.level = SHOULD,
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_format_usable,
	},
	{
		.id = "counters",
		.says = "A group holds exactly 4 events, or 8 on CCPI2, besides any software "
			"events.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Correct max_counters, or the count in tx2_uncore_validate_event_group().",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_counters,
	},
	{
		.id = "errnos",
		.says = "Sampling, tasks and exclude bits are refused with EINVAL.",
		.source = DRIVER ": tx2_uncore_event_init",
		.oracle = BY_DRIVER,
		.fix = "Keep the errno: perf chooses its message and its fallback by it.",
		.level = SHOULD,
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS,
		.check = check_errnos,
	},
	{
		.id = "keeps-counting",
		.says = "Under memory traffic, an event counts on after another has been stopped.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Make stop() touch only its own counter.",
		.applies = is_thunderx2,
		.needs = CPU_WIDE_ACCESS | REAL_HARDWARE,
		.check = check_keeps_counting,
	},
	{
		.id = "programs-code",
		.says = "Starting an event puts its code in a counter, and stopping it stops that "
			"counter.",
		.source = DRIVER ": start_event, stop_event",
		.oracle = BY_DRIVER,
		.fix = "Check the control register's offset, shift and mask.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_programs_code,
	},
	{
		.id = "exact-counts",
		.says = "Each event reports what its own counter gained, times the unit's "
			"channels.",
		.source = DRIVER ": tx2_uncore_event_update",
		.oracle = BY_DRIVER,
		.fix = "Check the data register's offset, prev_count and prorate_factor.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_exact_counts,
	},
	{
		.id = "wraps",
		.says = "No count is lost when a counter passes 32 bits.",
		.source = DRIVER ": tx2_uncore_event_update",
		.oracle = BY_DRIVER,
		.fix = "Take the difference modulo the counter's width: 32 bits, or 64 on CCPI2.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_wraps,
	},
	{
		.id = "polls",
		.says = "Every running 32-bit counter is read at least once in 2 seconds.",
		.source = DOC,
		.oracle = BY_DRIVER,
		.fix = "Keep the hrtimer running while any event is active.",
		.applies = is_driven_and_32_bit,
		.needs = DRIVES_REGISTERS,
		.check = check_polls,
	},
	{
		.id = "stop-spares-others",
		.says = "Stopping one event leaves the others counting.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Change only the event's own bits of a shared control register.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_stop_spares_others,
	},
	{
		.id = "start-spares-others",
		.says = "Starting one event leaves the others' counts as they were.",
		.source = DOC,
		.oracle = BY_ABI,
		.fix = "Reset only the event's own counter, or take its value as prev_count.",
		.applies = is_driven,
		.needs = DRIVES_REGISTERS,
		.check = check_start_spares_others,
	},
};

SUITE_MAIN("thunderx2", "ThunderX2's uncore PMUs (the module thunderx2_pmu)", rules)
