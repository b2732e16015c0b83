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

static void formats(const struct pmu *pmu)
{
	static const struct {
		const char *name, *bits;
		int major, minor; /* sure to be there from this release on */
	} fields[] = {
		{ "event", "config:0-15", 4, 19 },
		{ "long", "config1:0", 5, 4 },
		{ "rdpmc", "config1:1", 6, 1 },
		{ "threshold_count", "config1:2", 6, 12 },
		{ "threshold_compare", "config1:3-4", 6, 12 },
		{ "threshold", "config1:5-16", 6, 12 },
	};

	if (!pmu->nr_formats && !release_since(&pmu->machine->identity, 4, 19))
		rule_skip("the first versions of this driver have no formats; use a newer kernel");
	for_each(field, fields, COUNT_OF(fields)) {
		/* Armv8.0 had 10-bit event numbers. */
		bool is_early_event = field == fields && format_is(pmu, "event", "config:0-9");

		if (release_since(&pmu->machine->identity, field->major, field->minor) ||
		    (pmu_format(pmu, field->name) && !is_early_event))
			expect_format_is(pmu, field->name, field->bits);
	}
}

static void caps(const struct pmu *pmu)
{
	static const struct {
		const char *file, *expected;
		uint64_t limit;
		int to_power_of_two; /* what to add to get one; -1 if any number will do */
	} values[] = {
		{ "caps/slots", "a number up to 255", 0xff, -1 },
		{ "caps/bus_slots", "a number up to 255", 0xff, -1 },
		{ "caps/bus_width", "0, or a power of two up to 2048", 2048, 0 },
		{ "caps/threshold_max", "one less than a power of two, up to 4095", 4095, 1 },
	};

	for_each(cap, values, COUNT_OF(values)) {
		const char *text = pmu_file(pmu, cap->file), *cursor = text;
		uint64_t value;

		if (text && (!scan_number(&cursor, &value) || *cursor || value > cap->limit ||
			     (cap->to_power_of_two >= 0 &&
			      __builtin_popcountll(value + cap->to_power_of_two) > 1)))
			rule_fail(cap->file, cap->expected, quoted(text));
	}
}

static void numbers(const struct pmu *pmu)
{
	size_t known = 0;

	for_each(batch, name_batches, NR_NAME_BATCHES) {
		for_each_name(event, batch)
		{
			if (pmu_event(pmu, event->name)) {
				expect_event_code(pmu, event->name, event->code);
				known++;
			}
		}
	}
	if (known < pmu->nr_events)
		rule_note("not checked: %zu events whose names are not in our table",
			  pmu->nr_events - known);
}

static void unusable_hidden(const struct pmu *pmu)
{
	for_each_event(event, pmu) {
		uint64_t code;

		if (event_config(pmu, event, &code) && (code == SW_INCR || code == CHAIN))
			rule_fail(str("events/%s", event->name),
				  code == CHAIN ? "no such file: CHAIN counts nothing alone" :
						  "no such file: user space cannot cause SW_INCR",
				  quoted(event->terms));
	}
}

static void only_implemented(const struct pmu *pmu)
{
	struct pmceid pmceid = independent_pmceid(pmu);

	for_each_event(event, pmu) {
		uint64_t code;

		if (event_config(pmu, event, &code) && is_common_event(code) &&
		    !implements(&pmceid, code))
			rule_fail(str("events/%s", event->name),
				  str("no such file: PMCEID lacks %s", common_event_text(code)),
				  quoted(event->terms));
	}
}

/* An old or unknown release shows by any one name that it has the whole batch. */
static bool driver_knows(const struct machine *machine, const struct name_batch *batch)
{
	if (release_since(&machine->identity, batch->major, batch->minor))
		return true;
	if (release_before(&machine->identity, name_batches->major, name_batches->minor))
		return false;
	for_each_pmu(pmu, machine)
		for_each_name(event,
			      batch) if (is_pmuv3(pmu) && pmu_event(pmu, event->name)) return true;
	return false;
}

static void all_implemented(const struct pmu *pmu)
{
	struct pmceid pmceid = independent_pmceid(pmu);
	size_t excused = 0;

	for_each(batch, name_batches, NR_NAME_BATCHES) {
		bool known = driver_knows(pmu->machine, batch);

		for_each_name(event, batch)
		{
			if (!implements(&pmceid, event->code) || pmu_event(pmu, event->name))
				continue;
			if (known)
				rule_fail(str("events/%s", event->name),
					  str("it exists: PMCEID has %s",
					      common_event_text(event->code)),
					  "no such file");
			else
				excused++;
		}
	}
	if (excused && !has_events(pmu))
		rule_skip("the first versions of this driver name no events; use a newer kernel");
	if (excused)
		rule_note("%zu implemented events are missing, which this kernel may be too old to "
			  "name",
			  excused);
}

static const char *cache_of(const struct pmu *pmu, int level)
{
	struct cpuset cpus = pmu_cpus(pmu);

	return topology_cache_list(&pmu->machine->topology, cpuset_first(&cpus), level);
}

static void require(const struct pmceid *pmceid, unsigned int code, const char *by)
{
	if (!implements(pmceid, code))
		rule_fail(common_event_text(code), str("it is implemented, as %s requires", by),
			  "it is not");
}

static void required_events(const struct pmu *pmu)
{
	struct pmceid pmceid = best_pmceid(pmu);

	if (pmceid.is_independent)
		require(&pmceid, SW_INCR, "PMUv3");
	require(&pmceid, CPU_CYCLES, "PMUv3");
	if (!implements(&pmceid, INST_SPEC))
		require(&pmceid, INST_RETIRED, "a CPU without inst_spec");
	if (cache_of(pmu, 1)) {
		require(&pmceid, L1D_CACHE, "an L1 data cache");
		require(&pmceid, L1D_CACHE_REFILL, "an L1 data cache");
	}
	if (implements(&pmceid, BR_PRED) || implements(&pmceid, BR_MIS_PRED)) {
		require(&pmceid, BR_PRED, "branch prediction");
		require(&pmceid, BR_MIS_PRED, "branch prediction");
	}
}

static void cacheinfo(const struct pmu *pmu)
{
	struct pmceid pmceid = best_pmceid(pmu);
	bool has_l2 = cache_of(pmu, 2);

	if (!has_l2 && !cache_of(pmu, 1))
		rule_skip("sysfs shows no caches; describe them in the devicetree or the PPTT");
	for (unsigned int code = L2D_CACHE; code <= L2D_CACHE_REFILL; code++)
		if (implements(&pmceid, code) != has_l2)
			rule_fail(common_event_text(code),
				  has_l2 ? "it is implemented, since cacheinfo shows an L2" :
					   "it is absent, since cacheinfo shows no L2",
				  has_l2 ? "it is not" : "it is implemented");
}

static const struct rule rules[] = {
	{
		.id = "formats",
		.says = "The event number and each modifier have their usual bits.",
		.source = DRIVER ": armv8_pmuv3_format_attrs",
		.fix = "Correct the format attribute; tools also use these bits without sysfs.",
		.applies = is_pmuv3,
		.check = formats,
	},
	{
		.id = "caps",
		.says = "Each value in caps/ is one that PMMIR can give.",
		.source = "Documentation/arch/arm64/perf.rst; " ARCHITECTURE "PMMIR_EL1",
		.fix = "Correct the field's mask or its decoding.",
		.applies = has_caps,
		.check = caps,
	},
	{
		.id = "numbers",
		.says = "Each common event in sysfs has its architectural number.",
		.source = ARCHITECTURE "common event numbers",
		.fix = "Correct the attribute, and see that is_visible() does not change its id.",
		.applies = is_pmuv3_with_events,
		.check = numbers,
	},
	{
		.id = "unusable-hidden",
		.says = "SW_INCR and CHAIN, which no user can count with, are not in sysfs.",
		.source = "commit ca6f537e459e (pmuv3: don't expose SW_INCR event in sysfs)",
		.fix = "Remove the attribute, or take that commit from a stable release.",
		.applies = is_pmuv3_with_events,
		.check = unusable_hidden,
	},
	{
		.id = "only-implemented",
		.says = "Each common event in sysfs is one that PMCEID has, on all the PMU's CPUs.",
		.source = DRIVER ": armv8pmu_event_attr_is_visible",
		.fix = "Test the event's own bit, in registers read on one of the PMU's own CPUs.",
		.applies = is_pmuv3,
		.check = only_implemented,
	},
	{
		.id = "all-implemented",
		.says = "Each event that PMCEID has and the driver can name is in sysfs.",
		.source = "commit 403edfa43628 (arm_pmuv3: don't truncate 64-bit registers)",
		.fix = "Read all 64 bits of both registers, and give the event an attribute.",
		.applies = is_pmuv3,
		.check = all_implemented,
	},
	{
		.id = "required-events",
		.says = "The CPU implements the events that the architecture requires.",
		.source = ARCHITECTURE "required events",
		.fix = "Emulators and hypervisors' event filters leave some out; hardware should "
		       "not.",
		.level = SHOULD,
		.applies = is_pmuv3,
		.check = required_events,
	},
	{
		.id = "cacheinfo",
		.says = "The CPU has L2 events exactly if cacheinfo shows an L2 cache.",
		.source = ARCHITECTURE "L2D_CACHE, L2D_CACHE_REFILL",
		.fix = "Check the caches in the devicetree or the PPTT. Emulators have no L2 "
		       "events.",
		.level = SHOULD,
		.applies = is_pmuv3,
		.check = cacheinfo,
	},
	{
		.id = "generic-hardware",
		.says = "A generic hardware event opens exactly if the event behind it is "
			"implemented.",
		.source = DRIVER ": __armv8_pmuv3_map_event",
		.fix = "Correct the map, and test the mapped event's PMCEID bit.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = generic_hardware,
	},
	{
		.id = "generic-cache",
		.says = "A generic cache event opens exactly if the event behind it is "
			"implemented.",
		.source = DRIVER ": __armv8_pmuv3_map_event",
		.fix = "Correct the common or the model's cache map, and test the PMCEID bit.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = generic_cache,
	},
	{
		.id = "last-level",
		.says = "Last-level events follow PMCEID, and never fall back to an L2 that the "
			"CPU lacks.",
		.source = DRIVER ": armv8_pmuv3_perf_cache_map",
		.fix = "Map them in the common table only: a model's table is not checked against "
		       "PMCEID.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = last_level,
	},
	{
		.id = "own-cpus",
		.says = "An event opens on each online CPU in cpus, and is refused on every other.",
		.source = "drivers/perf/arm_pmu.c: armpmu_event_init",
		.fix = "Return -ENOENT for a CPU outside supported_cpus, and show that mask as "
		       "cpus.",
		.applies = is_arm_pmu_with_cpus,
		.needs = LIVE_KERNEL,
		.check = own_cpus,
	},
	{
		.id = "chain-refused",
		.says = "A lone CHAIN event is refused; before Linux 6.3, it is at least never "
			"scheduled.",
		.source = "the commit \"arm64: perf: reject CHAIN events at creation time\"",
		.fix = "Return -EINVAL when the mapped event is CHAIN.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = chain_refused,
	},
	{
		.id = "exclude-modes",
		.says = "Any mix of exclude_user, exclude_kernel and exclude_hv opens, with VHE "
			"too.",
		.source = "Documentation/arch/arm64/perf.rst",
		.fix = "Ignore exclude_hv when the kernel itself runs at EL2.",
		.applies = is_pmuv3,
		.needs = KERNEL_ACCESS,
		.check = exclude_modes,
	},
	{
		.id = "modifiers",
		.says = "exclude_idle, a threshold above threshold_max and rdpmc without a task "
			"are refused.",
		.source =
			"Documentation/arch/arm64/perf.rst; " DRIVER ": armv8pmu_set_event_filter",
		.fix = "Refuse what the hardware would silently ignore.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = modifiers,
	},
	{
		.id = "lone-event",
		.says = "An event opens alone exactly if the PMU has a counter that can take it.",
		.source = "commit e5c23779f93d (arm_pmu: validate single/group leader events)",
		.fix = "Validate a group's leader too; a PMU may have only its cycle counter.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = lone_event,
	},
	{
		.id = "generic-counts",
		.says = "A generic event counts the same as the common event behind it.",
		.source = DRIVER ": armv8_pmuv3_perf_map",
		.fix = "Correct the map, or the way in which event counters are programmed.",
		.applies = is_pmuv3,
		.needs = LIVE_KERNEL,
		.check = generic_counts,
	},
	{
		.id = "long-counts",
		.says = "A 64-bit event counts the same as a 32-bit one, on either kind of "
			"counter.",
		.source = "commit 7bb8bc6eb550 (arm64: perf: fix 64-bit event counter read "
			  "truncation)",
		.fix = "Keep all 64 bits when reading and writing long and chained counters.",
		.applies = has_long_format,
		.needs = LIVE_KERNEL,
		.check = long_counts,
	},
	{
		.id = "long-frees-counters",
		.says = "Closing a 64-bit event frees both of its counters, if it had two.",
		.source = DRIVER ": armv8pmu_clear_event_idx",
		.fix = "Release the even counter of a chained pair as well.",
		.applies = has_long_format,
		.needs = LIVE_KERNEL,
		.check = long_frees_counters,
	},
	{
		.id = "user-access",
		.says = "A task can read its counter exactly if it asks to, and the sysctl allows "
			"it.",
		.source = "Documentation/arch/arm64/perf.rst",
		.fix = "Grant access only with both rdpmc and kernel.perf_user_access.",
		.applies = has_rdpmc_format,
		.needs = DISRUPTIVE,
		.check = user_access,
	},
	{
		.id = "l2-counts",
		.says = "Implemented L2 events count under a load that misses the caches.",
		.source = ARCHITECTURE "L2D_CACHE, L2D_CACHE_REFILL",
		.fix = "See the CPU's errata, and whether firmware or a hypervisor filters the "
		       "event.",
		.applies = is_pmuv3,
		.needs = REAL_HARDWARE,
		.check = l2_counts,
	},
};

SUITE_MAIN("pmceid", "an Arm core PMU", rules)
