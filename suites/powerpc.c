// SPDX-License-Identifier: GPL-2.0
/* The POWER core PMU is the one that the PVR calls for, with that generation's events. */
#include "powerpc/checks.h"

static bool is_of(const struct pmu *pmu, unsigned int families)
{
	return is_power_core_pmu(pmu) && (power_family(pmu) & families);
}

static bool is_power(const struct pmu *pmu)
{
	return pmu->machine->identity.arch == ARCH_POWERPC;
}

static bool has_name(const struct pmu *pmu)
{
	return is_power_core_pmu(pmu) && pmu_file(pmu, "caps/pmu_name");
}

static bool has_table(const struct pmu *pmu)
{
	return is_of(pmu, POWER_8_9_10 | POWER_FALLBACK);
}

static bool is_native(const struct pmu *pmu)
{
	return is_of(pmu, POWER_8_9_10);
}

static bool has_reserved_bits(const struct pmu *pmu)
{
	return is_of(pmu, POWER_8 | POWER_9);
}

static bool is_power9(const struct pmu *pmu)
{
	return is_of(pmu, POWER_9);
}

static const struct rule rules[] = {
	{
		.id = "core-pmu",
		.says = "A CPU that the kernel has a driver for has a core PMU.",
		.source = "arch/powerpc/perf/core-book3s.c: init_ppc64_pmu",
		.oracle = BY_DRIVER,
		.fix = "Check the driver's PVR test, and look in the boot log for a failed sysfs "
		       "registration.",
		.whole_system = true,
		.applies = is_power,
		.check = check_core_pmu,
	},
	{
		.id = "pmu-name",
		.says = "caps/pmu_name names the CPU in the PVR, in compatibility mode too, and is "
			"absent before POWER8.",
		.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-caps",
		.oracle = BY_DRIVER,
		.fix = "Choose the driver by the PVR, and set PPMU_ARCH_207S from POWER8 on. "
		       "Reboot a partition that has moved to a newer machine.",
		.applies = is_power_core_pmu,
		.check = check_pmu_name,
	},
	{
		.id = "native-driver",
		.says = "The fallback driver runs only where the kernel is older than the CPU, "
			"which is a warning.",
		.source = "arch/powerpc/perf/core-book3s.c: init_ppc64_pmu",
		.oracle = BY_DRIVER,
		.fix = "Correct the native driver's PVR test, or use a kernel that knows this CPU.",
		.applies = is_power_core_pmu,
		.check = check_native_driver,
	},
	{
		.id = "formats",
		.says = "format/ has each field of this generation's event code, at its own bits.",
		.source = "arch/powerpc/perf/power*-pmu.c: the raw event encoding",
		.oracle = BY_DRIVER,
		.fix = "Correct the PMU_FORMAT_ATTR(), or add it to the driver's list.",
		.applies = has_table,
		.check = check_formats,
	},
	{
		.id = "event-codes",
		.says = "events/ has each of this generation's events, with its own code.",
		.source = "arch/powerpc/perf/power*-events-list.h",
		.oracle = BY_DRIVER,
		.fix = "Correct the code, or the choice of list: POWER10 DD1 has its own.",
		.applies = has_table,
		.check = check_event_codes,
	},
	{
		.id = "name-read-only",
		.says = "Everyone can read caps/pmu_name, and nobody can write it.",
		.source = "arch/powerpc/perf/core-book3s.c: pmu_name_show",
		.oracle = BY_ABI,
		.fix = "Declare it with DEVICE_ATTR_RO().",
		.applies = has_name,
		.needs = LIVE_KERNEL,
		.check = check_name_read_only,
	},
	{
		.id = "boot-message",
		.says = "caps/pmu_name is the name that the driver registered with at boot.",
		.source = "arch/powerpc/perf/core-book3s.c: register_power_pmu",
		.oracle = BY_DRIVER,
		.fix = "Print the registered power_pmu's name in both places.",
		.applies = has_name,
		.needs = LIVE_KERNEL,
		.check = check_boot_message,
	},
	{
		.id = "ebb-advertised",
		.says = "Programs are told that the PMU has event-based branches.",
		.source = "Documentation/arch/powerpc/elf_hwcaps.rst: PPC_FEATURE2_EBB",
		.oracle = BY_ARCHITECTURE,
		.fix = "Set PPC_FEATURE2_EBB once the driver has registered.",
		.applies = has_table,
		.needs = LIVE_KERNEL,
		.check = check_ebb_advertised,
	},
	{
		.id = "unlisted-generic",
		.says = "A generic or cache event that sysfs does not list is refused.",
		.source = "arch/powerpc/perf/power*-pmu.c: generic_events, cache_events",
		.oracle = BY_DRIVER,
		.fix = "Put 0 or -1 in the map for an event that the CPU lacks, or list it.",
		.applies = has_table,
		.needs = LIVE_KERNEL,
		.check = check_unlisted_generic,
	},
	{
		.id = "fields-open",
		.says = "An event opens with a legal value in any field of its code.",
		.source = "arch/powerpc/perf/isa207-common.c: is_event_valid",
		.oracle = BY_DRIVER,
		.fix = "Make the mask of valid bits follow the driver's formats.",
		.applies = has_table,
		.needs = LIVE_KERNEL,
		.check = check_fields_open,
	},
	{
		.id = "reserved-bits",
		.says = "An event code with a bit outside every field is refused with EINVAL.",
		.source = "arch/powerpc/perf/isa207-common.c: is_event_valid",
		.oracle = BY_DRIVER,
		.fix = "Use this generation's mask of valid bits.",
		.applies = has_reserved_bits,
		.needs = LIVE_KERNEL,
		.check = check_reserved_bits,
	},
	{
		.id = "reserved-values",
		.says = "A reserved counter, sampling mode or threshold is refused with EINVAL, "
			"and the legal value beside it opens.",
		.source = "arch/powerpc/perf/isa207-common.c: isa3XX_check_attr_config",
		.oracle = BY_DRIVER,
		.fix = "Set check_attr_config, and compare with this generation's reserved values.",
		.applies = has_table,
		.needs = LIVE_KERNEL,
		.check = check_reserved_values,
	},
	{
		.id = "errata-events",
		.says = "POWER9 refuses the events that miscount on its revision, and no others of "
			"them.",
		.source = "arch/powerpc/perf/power9-pmu.c: init_power9_pmu",
		.oracle = BY_DRIVER,
		.fix = "Choose the list by the PVR's revision, for scale-out chips only.",
		.applies = is_power9,
		.needs = LIVE_KERNEL,
		.check = check_errata_events,
	},
	{
		.id = "group-conflicts",
		.says = "Events that share a control field form a group only if they agree on it.",
		.source = "arch/powerpc/perf/isa207-common.c: isa207_get_constraint",
		.oracle = BY_DRIVER,
		.fix = "Add the field to the event's constraint mask and value.",
		.applies = has_table,
		.needs = LIVE_KERNEL,
		.check = check_group_conflicts,
	},
	{
		.id = "fixed-counters",
		.says = "PMC5 and PMC6 join any group, since no shared control field affects them.",
		.source = "arch/powerpc/perf/isa207-common.c: isa207_get_constraint",
		.oracle = BY_DRIVER,
		.fix = "Give their events no constraint but the counter and EBB.",
		.applies = is_native,
		.needs = LIVE_KERNEL,
		.check = check_fixed_counters,
	},
	{
		.id = "alternatives",
		.says = "An event with two codes moves to the other one when its counter is taken.",
		.source = "arch/powerpc/perf/isa207-common.c: find_alternative",
		.oracle = BY_DRIVER,
		.fix = "Keep the table of alternatives sorted by its first column, the lower code "
		       "of each pair.",
		.applies = is_native,
		.needs = LIVE_KERNEL,
		.check = check_alternatives,
	},
	{
		.id = "branch-filters",
		.says = "Each of the hardware's branch filters opens; any other, or two at once, "
			"is refused with EOPNOTSUPP.",
		.source = "commit b9c001276d4a (powerpc/perf: branch_filter with multiple filters)",
		.oracle = BY_DRIVER,
		.fix = "Correct bhrb_filter_map(), and refuse more than one filter.",
		.applies = has_table,
		.needs = LIVE_KERNEL,
		.check = check_branch_filters,
	},
};

SUITE_MAIN("powerpc", "a POWER CPU", rules)
