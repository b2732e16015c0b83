// SPDX-License-Identifier: GPL-2.0
/* The files that describe a PMU to tools. Every rule here also runs on a capture. */
#include <stdlib.h>
#include <string.h>

#include "engine/options.h"
#include "model/encode.h"
#include "sysfs/checks.h"

#define ABI "Documentation/ABI/testing/sysfs-bus-event_source-devices"
#define PERF_TOOL "tools/perf/util/pmu.c"

static bool pmu_is_required(const struct pmu *pmu)
{
	(void)pmu;
	return options.require_pmu;
}

static void core_pmu(const struct pmu *pmu)
{
	char *why;

	if (!breached(!find_core_pmu(pmu->machine, -1)))
		return;
	why = why_no_core_pmu(pmu->machine);
	rule_fail(PMU_ROOT, "a core PMU", str("none: %s", why));
	free(why);
}

static int fixed_type(const struct pmu *pmu)
{
	static const char *const names[] = {
		[1] = "software", [2] = "tracepoint", [4] = "cpu", [5] = "breakpoint"
	};
	enum arch arch = pmu->machine->identity.arch;
	bool cpu_is_raw = arch == ARCH_X86 || arch == ARCH_POWERPC || arch == ARCH_RISCV;

	for_each(name, names, COUNT_OF(names))
		if (*name && strcmp(*name, pmu->name) == 0 && (cpu_is_raw || !is_core_pmu(pmu)))
			return (int)(name - names);
	return -1;
}

static void type(const struct pmu *pmu)
{
	if (breached(pmu->type < 0))
		rule_fail("type", "a decimal number", quoted(pmu_file(pmu, "type")));
	else if (fixed_type(pmu) >= 0 && pmu->type != fixed_type(pmu))
		rule_fail("type", str("%d, which the ABI fixes", fixed_type(pmu)),
			  str("%d", pmu->type));
	for_each_pmu(other, pmu->machine) {
		if (other != pmu && pmu->type >= 0 && other->type == pmu->type) {
			rule_fail("type", "a number that no other PMU has",
				  str("%d, as %s has", pmu->type, other->name));
			break;
		}
	}
}

static bool any_pmu_has(const struct machine *machine, const char *file)
{
	for_each_pmu(pmu, machine)
		if (pmu_file(pmu, file))
			return true;
	return false;
}

static void mux_interval(const struct pmu *pmu)
{
	const char *value = pmu_file(pmu, MUX_INTERVAL);

	if (!value && !has_release(pmu->machine, RELEASE(3, 11)) &&
	    !any_pmu_has(pmu->machine, MUX_INTERVAL))
		rule_skip("no PMU has a mux interval, as before Linux 3.11; capture a newer "
			  "kernel's release too");
	if (breached(parse_decimal(value) < 0))
		rule_fail(MUX_INTERVAL, "a decimal number", quoted(value));
}

static bool has_formats(const struct pmu *pmu)
{
	return pmu->nr_formats;
}

static void format_syntax(const struct pmu *pmu)
{
	/* config4 came with Linux 6.19, for SPE, which distributions backport. */
	bool has_config4 =
		has_release(pmu->machine, RELEASE(6, 19)) || after_prefix(pmu->name, "arm_spe");

	for_each_format(format, pmu) {
		struct field field;
		const char *problem = parse_format(format->text, &field);

		if (field.word == 4 && !has_config4)
			problem = "this kernel has no config4";
		if (breached(problem))
			rule_fail(str("format/%s", format->name),
				  "a config word, a colon, and bits or ranges within 0-63",
				  str("\"%s\": %s", format->text, problem));
	}
}

static bool has_caps(const struct pmu *pmu)
{
	return pmu_folder(pmu, "caps/").count;
}

static void caps(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "caps/");

	for_each_file(file, files)
		if (breached(!file->value[strspn(file->value, " \t\n")]))
			rule_fail(str("caps/%s", file_name(file)), "a value", "an empty file");
}

static const struct rule rules[] = {
	{
		.id = "core-pmu",
		.says = "Under --require-pmu, the machine has a core PMU.",
		.source = "the --require-pmu option",
		.oracle = BY_ABI,
		.fix = "Check the firmware's PMU description, the kernel configuration and the "
		       "hypervisor.",
		.whole_system = true,
		.applies = pmu_is_required,
		.check = core_pmu,
	},
	{
		.id = "type",
		.says = "type is a decimal number that no other PMU has.",
		.source = "kernel/events/core.c: perf_pmu_register",
		.oracle = BY_ABI,
		.fix = "Register the PMU with a type of -1, and let the core choose.",
		.check = type,
	},
	{
		.id = "mux-interval",
		.says = "perf_event_mux_interval_ms is present and a number.",
		.source = "kernel/events/core.c: pmu_dev_attrs",
		.oracle = BY_ABI,
		.fix = "The core adds this file; look for a failed or half-done registration.",
		.check = mux_interval,
	},
	{
		.id = "format-syntax",
		.says = "Each format names a config word and bits within it.",
		.source = ABI "-format",
		.oracle = BY_ABI,
		.fix = "Write the format as config:0-7 or config1:0,4-5.",
		.applies = has_formats,
		.check = format_syntax,
	},
	{
		.id = "event-syntax",
		.says = "Each event is a list of term, term=number or term=?.",
		.source = ABI "-events",
		.oracle = BY_ABI,
		.fix = "Print the event as event=0x1,umask=0x2, with 0x before hexadecimal digits.",
		.applies = has_events,
		.check = check_event_syntax,
	},
	{
		.id = "terms-known",
		.says = "Each term of an event is a format, or built into perf.",
		.source = ABI "-events",
		.oracle = BY_ABI,
		.fix = "Add the format attribute, or correct the term's spelling.",
		.applies = has_events,
		.check = check_terms_known,
	},
	{
		.id = "terms-once",
		.says = "No event repeats a term.",
		.source = PERF_TOOL ": pmu_config_term",
		.oracle = BY_ABI,
		.fix = "Remove the repeat; perf would merge the two values.",
		.applies = has_events,
		.check = check_terms_once,
	},
	{
		.id = "terms-fit",
		.says = "Each value fits the bits of its format.",
		.source = PERF_TOOL ": pmu_config_term",
		.oracle = BY_ABI,
		.fix = "Widen the format or correct the value; perf refuses the event as it is.",
		.applies = has_events,
		.check = check_terms_fit,
	},
	{
		.id = "terms-apart",
		.says = "Terms used in one event do not collide, though formats may overlap.",
		.source = "commit f87e9114b5e5 (arm-cmn: wp_combine)",
		.oracle = BY_ABI,
		.fix = "Move one of the two fields to free bits.",
		.applies = has_events,
		.check = check_terms_apart,
	},
	{
		.id = "event-name-case",
		.says = "An event's name is all lower case or all upper case.",
		.source = ABI "-events",
		.oracle = BY_ABI,
		.fix = "Use lower case; perf looks a name up in one case, then the other.",
		.level = SHOULD,
		.applies = has_events,
		.check = check_event_name_case,
	},
	{
		.id = "scale",
		.says = "A .scale file holds a finite number above zero.",
		.source = ABI "-events",
		.oracle = BY_ABI,
		.fix = "Write a plain floating-point number; perf multiplies each count by it.",
		.applies = has_scales,
		.check = check_scale,
	},
	{
		.id = "unit",
		.says = "A .unit file holds one line of text.",
		.source = ABI "-events",
		.oracle = BY_ABI,
		.fix = "Name the unit, or drop the file.",
		.applies = has_units,
		.check = check_unit,
	},
	{
		.id = "event-flags",
		.says = "A .snapshot or .per-pkg file holds 1.",
		.source = PERF_TOOL ": perf_pmu__parse_snapshot",
		.oracle = BY_ABI,
		.fix = "Drop the file where the flag is not meant.",
		.level = SHOULD,
		.applies = has_flags,
		.check = check_event_flags,
	},
	{
		.id = "companions",
		.says = "Each .scale, .unit, .snapshot and .per-pkg file belongs to an event.",
		.source = ABI "-events",
		.oracle = BY_ABI,
		.fix = "Correct the name, or hide the companion together with its event.",
		.applies = has_companions,
		.check = check_companions,
	},
	{
		.id = "caps",
		.says = "No file in caps/ is empty.",
		.source = ABI "-caps",
		.oracle = BY_ABI,
		.fix = "Print a value, or hide the attribute with is_visible().",
		.applies = has_caps,
		.check = caps,
	},
	{
		.id = "cpu-lists",
		.says = "cpumask, cpus and associated_cpus are CPU lists.",
		.source = PERF_TOOL ": pmu_cpumask",
		.oracle = BY_ABI,
		.fix = "Print with cpumap_print_to_pagebuf(true, ...) or %*pbl.",
		.applies = has_cpu_lists,
		.check = check_cpu_lists,
	},
	{
		.id = "cpumask-present",
		.says = "A system PMU has a cpumask that is not empty.",
		.source = "commit 95f5819738a7 (arm_dmc620: cpumask)",
		.oracle = BY_ABI,
		.fix = "Add cpumask in an unnamed attribute group; without it perf counts once per "
		       "CPU.",
		.applies = is_system_pmu,
		.check = check_cpumask_present,
	},
	{
		.id = "cpumask-online",
		.says = "A system PMU's cpumask names only online CPUs.",
		.source = "kernel/events/core.c: perf_event_open refuses an offline CPU",
		.oracle = BY_ABI,
		.fix = "Move the PMU to another CPU in the driver's hotplug callback.",
		.applies = system_pmu_lists_cpus,
		.check = check_cpumask_online,
	},
	{
		.id = "cpumask-domains",
		.says = "cpumask names one CPU in each domain that the PMU counts for.",
		.source =
			PERF_TOOL ": perf opens an event on every CPU of cpumask, and adds them up",
		.oracle = BY_ABI,
		.fix = "Name exactly one online CPU of each package, die, core or cluster.",
		.applies = has_known_domain,
		.check = check_cpumask_domains,
	},
	{
		.id = "cpumask-associated",
		.says = "cpumask lies within associated_cpus.",
		.source = "Documentation/admin-guide/perf/arm_dsu_pmu.rst",
		.oracle = BY_ABI,
		.fix = "Choose the owner from the associated CPUs.",
		.applies = has_associated_cpus,
		.check = check_cpumask_associated,
	},
	{
		.id = "cpus-disjoint",
		.says = "No online CPU belongs to two core PMUs.",
		.source = "drivers/perf/arm_pmu_platform.c: pmu_parse_irqs",
		.oracle = BY_ABI,
		.fix = "Correct the interrupt affinity of each PMU in the devicetree or ACPI "
		       "tables.",
		.applies = core_pmu_lists_cpus,
		.check = check_cpus_disjoint,
	},
	{
		.id = "instance-name",
		.says = "No system PMU's name is the stem of another's numbered name.",
		.source = "commit 79d7c3dca99f (arm-cmn: fix PMU instance naming)",
		.oracle = BY_ABI,
		.fix = "Number every instance, the first too; perf takes a bare stem to mean them "
		       "all.",
		.level = SHOULD,
		.applies = is_system_pmu,
		.check = check_instance_name,
	},
	{
		.id = "formats-nest",
		.says = "Two formats that overlap are the same, or one lies within the other.",
		.source = "commit f87e9114b5e5 (arm-cmn: move overlapping wp_combine field)",
		.oracle = BY_ABI,
		.fix = "A field that grew has probably run into its neighbour; move one of them.",
		.level = SHOULD,
		.applies = has_system_formats,
		.check = check_formats_nest,
	},
	{
		.id = "parameters",
		.says = "An event asks the user for exactly the parameters that its documentation "
			"names.",
		.source = "Documentation/admin-guide/perf/arm-ccn.rst",
		.oracle = BY_ABI,
		.fix = "Correct the term=? list in the driver's event_show().",
		.level = SHOULD,
		.applies = has_documented_parameters,
		.check = check_parameters,
	},
};

SUITE_MAIN("sysfs", "any PMU", rules)
