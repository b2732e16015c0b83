// SPDX-License-Identifier: GPL-2.0
/* An Arm PMUv3 offers events exactly where its PMCEID registers say that the CPU has them. */
#include "pmceid/checks.h"

#define DRIVER "drivers/perf/arm_pmuv3.c"
#define ARCHITECTURE "Arm Architecture Reference Manual: "

static bool has_long_format(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && pmu_format(pmu, "long");
}

static bool has_rdpmc_format(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && pmu_format(pmu, "rdpmc");
}

static bool has_caps(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && pmu_folder(pmu, "caps/").count;
}

static bool is_arm_pmu_with_cpus(const struct pmu *pmu)
{
	return glob_matches("armv[7-9]_*", pmu->name) && pmu_file(pmu, "cpus");
}

static bool is_pmuv3_with_events(const struct pmu *pmu)
{
	return is_pmuv3(pmu) && has_events(pmu);
}

static const struct rule rules[] = {
	{
		.id = "formats",
		.says = "The event number and each modifier have their usual bits.",
		.source = DRIVER ": armv8_pmuv3_format_attrs",
		.oracle = BY_DRIVER,
		.fix = "Correct the format attribute; tools also use these bits without sysfs.",
		.applies = is_pmuv3,
		.check = check_formats,
	},
	{
		.id = "caps",
		.says = "Each value in caps/ is one that PMMIR can give.",
		.source = "Documentation/arch/arm64/perf.rst; " ARCHITECTURE "PMMIR_EL1",
		.oracle = BY_ARCHITECTURE,
		.fix = "Correct the field's mask or its decoding.",
		.applies = has_caps,
		.check = check_caps,
	},
	{
		.id = "numbers",
		.says = "Each common event in sysfs has its architectural number.",
		.source = ARCHITECTURE "common event numbers",
		.oracle = BY_ARCHITECTURE,
		.fix = "Correct the attribute, and see that is_visible() does not change its id.",
		.applies = is_pmuv3_with_events,
		.check = check_numbers,
	},
	{
		.id = "unusable-hidden",
		.says = "SW_INCR and CHAIN, which no user can count with, are not in sysfs.",
		.source = "commit ca6f537e459e (pmuv3: don't expose SW_INCR event in sysfs)",
		.oracle = BY_DRIVER,
		.fix = "Remove the attribute, or take that commit from a stable release.",
		.applies = is_pmuv3_with_events,
		.check = check_unusable_hidden,
	},
	{
		.id = "only-implemented",
		.says = "Each common event in sysfs is one that PMCEID has, on all the PMU's CPUs.",
		.source = DRIVER ": armv8pmu_event_attr_is_visible",
		.oracle = BY_ARCHITECTURE,
		.fix = "Test the event's own bit, in registers read on one of the PMU's own CPUs.",
		.applies = is_pmuv3,
		.check = check_only_implemented,
	},
	{
		.id = "all-implemented",
		.says = "Each event that PMCEID has and the driver can name is in sysfs.",
		.source = "commit 403edfa43628 (arm_pmuv3: don't truncate 64-bit registers)",
		.oracle = BY_ARCHITECTURE,
		.fix = "Read all 64 bits of both registers, and give the event an attribute.",
		.applies = is_pmuv3,
		.check = check_all_implemented,
	},
	{
		.id = "required-events",
		.says = "The CPU implements the events that the architecture requires.",
		.source = ARCHITECTURE "required events",
		.oracle = BY_ARCHITECTURE,
		.fix = "Emulators and hypervisors' event filters leave some out; hardware should "
		       "not.",
		.level = SHOULD,
		.applies = is_pmuv3,
		.check = check_required_events,
	},
	{
		.id = "cacheinfo",
		.says = "The CPU has L2 events exactly if cacheinfo shows an L2 cache.",
		.source = ARCHITECTURE "L2D_CACHE, L2D_CACHE_REFILL",
		.oracle = BY_ARCHITECTURE,
		.fix = "Check the caches in the devicetree or the PPTT. Emulators have no L2 "
		       "events.",
		.level = SHOULD,
		.applies = is_pmuv3,
		.check = check_cacheinfo,
	},
	{
		.id = "generic-hardware",
		.says = "A generic hardware event opens exactly if the event behind it is "
			"implemented.",
		.source = DRIVER ": __armv8_pmuv3_map_event",
		.oracle = BY_DRIVER,
		.fix = "Correct the map, and test the mapped event's PMCEID bit.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = check_generic_hardware,
	},
	{
		.id = "generic-cache",
		.says = "A generic cache event opens exactly if the event behind it is "
			"implemented.",
		.source = DRIVER ": __armv8_pmuv3_map_event",
		.oracle = BY_DRIVER,
		.fix = "Correct the common or the model's cache map, and test the PMCEID bit.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = check_generic_cache,
	},
	{
		.id = "last-level",
		.says = "Last-level events follow PMCEID, and never fall back to an L2 that the "
			"CPU lacks.",
		.source = DRIVER ": armv8_pmuv3_perf_cache_map",
		.oracle = BY_DRIVER,
		.fix = "Map them in the common table only: a model's table is not checked against "
		       "PMCEID.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = check_last_level,
	},
	{
		.id = "own-cpus",
		.says = "An event opens on each online CPU in cpus, and is refused on every other.",
		.source = "drivers/perf/arm_pmu.c: armpmu_event_init",
		.oracle = BY_ABI,
		.fix = "Return -ENOENT for a CPU outside supported_cpus, and show that mask as "
		       "cpus.",
		.applies = is_arm_pmu_with_cpus,
		.needs = LIVE_KERNEL,
		.check = check_own_cpus,
	},
	{
		.id = "chain-refused",
		.says = "A lone CHAIN event is refused; before Linux 6.3, it is at least never "
			"scheduled.",
		.source = "the commit \"arm64: perf: reject CHAIN events at creation time\"",
		.oracle = BY_DRIVER,
		.fix = "Return -EINVAL when the mapped event is CHAIN.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = check_chain_refused,
	},
	{
		.id = "exclude-modes",
		.says = "Any mix of exclude_user, exclude_kernel and exclude_hv opens, with VHE "
			"too.",
		.source = "Documentation/arch/arm64/perf.rst",
		.oracle = BY_ABI,
		.fix = "Ignore exclude_hv when the kernel itself runs at EL2.",
		.applies = is_pmuv3,
		.needs = KERNEL_ACCESS,
		.check = check_exclude_modes,
	},
	{
		.id = "modifiers",
		.says = "exclude_idle, a threshold above threshold_max and rdpmc without a task "
			"are refused.",
		.source =
			"Documentation/arch/arm64/perf.rst; " DRIVER ": armv8pmu_set_event_filter",
		.oracle = BY_DRIVER,
		.fix = "Refuse what the hardware would silently ignore.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = check_modifiers,
	},
	{
		.id = "lone-event",
		.says = "An event opens alone exactly if the PMU has a counter that can take it.",
		.source = "commit e5c23779f93d (arm_pmu: validate single/group leader events)",
		.oracle = BY_ABI,
		.fix = "Validate a group's leader too; a PMU may have only its cycle counter.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = check_lone_event,
	},
	{
		.id = "generic-counts",
		.says = "A generic event counts the same as the common event behind it.",
		.source = DRIVER ": armv8_pmuv3_perf_map",
		.oracle = BY_ARCHITECTURE,
		.fix = "Correct the map, or the way in which event counters are programmed.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = check_generic_counts,
	},
	{
		.id = "long-counts",
		.says = "A 64-bit event counts the same as a 32-bit one, on either kind of "
			"counter.",
		.source = "commit 7bb8bc6eb550 (arm64: perf: fix 64-bit event counter read "
			  "truncation)",
		.oracle = BY_ARCHITECTURE,
		.fix = "Keep all 64 bits when reading and writing long and chained counters.",
		.applies = has_long_format,
		.needs = LIVE_KERNEL,
		.check = check_long_counts,
	},
	{
		.id = "long-frees-counters",
		.says = "Closing a 64-bit event frees both of its counters, if it had two.",
		.source = DRIVER ": armv8pmu_clear_event_idx",
		.oracle = BY_ABI,
		.fix = "Release the even counter of a chained pair as well.",
		.applies = has_long_format,
		.needs = LIVE_KERNEL,
		.check = check_long_frees_counters,
	},
	{
		.id = "user-access",
		.says = "A task can read its counter exactly if it asks to, and the sysctl allows "
			"it.",
		.source = "Documentation/arch/arm64/perf.rst",
		.oracle = BY_ABI,
		.fix = "Grant access only with both rdpmc and kernel.perf_user_access.",
		.applies = has_rdpmc_format,
		.needs = DISRUPTIVE,
		.check = check_user_access,
	},
	{
		.id = "l2-counts",
		.says = "Implemented L2 events count under a load that misses the caches.",
		.source = ARCHITECTURE "L2D_CACHE, L2D_CACHE_REFILL",
		.oracle = BY_ARCHITECTURE,
		.fix = "See the CPU's errata, and whether firmware or a hypervisor filters the "
		       "event.",
		.applies = is_pmuv3,
		.needs = REAL_HARDWARE,
		.check = check_l2_counts,
	},
};

SUITE_MAIN("pmceid", "an Arm core PMU", rules)
