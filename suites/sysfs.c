// SPDX-License-Identifier: GPL-2.0
/* The files that describe a PMU to tools. Every rule here also runs on a capture. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "encode.h"
#include "options.h"
#include "rule.h"

#define ABI "Documentation/ABI/testing/sysfs-bus-event_source-devices"
#define PERF_TOOL "tools/perf/util/pmu.c"
#define MAX_UNIT_LENGTH 31

#define for_each_file(file, folder) for_each(file, (folder).items, (folder).count)
#define for_each_term(term, event) for (const char *rest = (event)->terms; next_term(&rest, term);)

static const char *path_of(const struct attribute *file)
{
	return strchr(file->path, '/') + 1;
}

static void fail_event(const struct event *event, const char *expected, const char *seen)
{
	rule_fail(str("events/%s", event->name), expected, str("%s in \"%s\"", seen, event->terms));
}

static bool pmu_is_required(const struct pmu *pmu)
{
	(void)pmu;
	return options.require_pmu;
}

static void core_pmu(const struct pmu *pmu)
{
	char *why;

	if (find_core_pmu(pmu->machine, -1))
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
	if (pmu->type < 0)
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

	if (!value && !release_since(&pmu->machine->identity, 3, 11) &&
	    !any_pmu_has(pmu->machine, MUX_INTERVAL))
		rule_skip("no PMU has a mux interval, as before Linux 3.11; capture a newer "
			  "kernel's release too");
	if (parse_decimal(value) < 0)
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
		release_since(&pmu->machine->identity, 6, 19) || after_prefix(pmu->name, "arm_spe");

	for_each_format(format, pmu) {
		struct field field;
		const char *problem = parse_format(format->text, &field);

		if (field.word == 4 && !has_config4)
			problem = "this kernel has no config4";
		if (problem)
			rule_fail(str("format/%s", format->name),
				  "a config word, a colon, and bits or ranges within 0-63",
				  str("\"%s\": %s", format->text, problem));
	}
}

static void event_syntax(const struct pmu *pmu)
{
	struct term term;

	for_each_event(event, pmu) {
		for_each_term(&term, event) {
			if (term.malformed) {
				fail_event(event,
					   "terms such as edge, event=0x1 or core=?, with commas "
					   "between",
					   *event->terms ? "a malformed term" : "no term");
				break;
			}
		}
	}
}

static void terms_known(const struct pmu *pmu)
{
	struct field field;
	struct term term;

	for_each_event(event, pmu)
		for_each_term(&term, event)
			if (!term.malformed && !term_field(pmu, term.name, &field))
				fail_event(event, str("a file format/%s", term.name),
					   str("the unknown term %s", term.name));
}

static void terms_fit(const struct pmu *pmu)
{
	struct field field;
	struct term term;

	for_each_event(event, pmu)
		for_each_term(&term, event)
			if (!term.malformed && term_field(pmu, term.name, &field) && field.mask &&
			    !field_holds(field, term.value))
				fail_event(event,
					   str("%s within %d bits", term.name,
					       __builtin_popcountll(field.mask)),
					   str("0x%" PRIx64, term.value));
}

/* Compares each term with those before it, until @clash reports one. */
static void compare_terms(const struct pmu *pmu,
			  bool (*clash)(const struct pmu *, const struct event *,
					const struct term *, const struct term *))
{
	static struct term terms[NR_CONFIG_WORDS * 64];

	for_each_event(event, pmu) {
		bool reported = !strchr(event->terms, ',');
		const char *rest = event->terms;

		for (struct term *term = terms;
		     !reported && term < terms + COUNT_OF(terms) && next_term(&rest, term); term++)
			for (const struct term *earlier = terms; !reported && earlier < term;
			     earlier++)
				reported = !term->malformed && !earlier->malformed &&
					   clash(pmu, event, earlier, term);
	}
}

static bool repeats(const struct pmu *pmu, const struct event *event, const struct term *a,
		    const struct term *b)
{
	(void)pmu;
	if (strcmp(a->name, b->name) != 0)
		return false;
	fail_event(event, "each term once", str("%s twice", a->name));
	return true;
}

static void terms_once(const struct pmu *pmu)
{
	compare_terms(pmu, repeats);
}

/* "config=0x1" claims only the bits that it sets; a format claims its whole field. */
static struct field claimed_by(const struct pmu *pmu, const struct term *term)
{
	struct field field;

	term_field(pmu, term->name, &field);
	if (!pmu_format(pmu, term->name))
		field.mask &= term->value;
	return field;
}

static uint64_t set_by(const struct pmu *pmu, const struct term *term)
{
	struct field field;

	term_field(pmu, term->name, &field);
	return field_pack(field, term->value);
}

static bool collides(const struct pmu *pmu, const struct event *event, const struct term *a,
		     const struct term *b)
{
	struct field first = claimed_by(pmu, a), second = claimed_by(pmu, b);
	uint64_t shared = first.word == second.word ? first.mask & second.mask : 0;
	bool disagree;

	if (!shared || strcmp(a->name, b->name) == 0)
		return false;
	/* Terms that agree on their shared bits still give the right encoding. */
	disagree =
		a->is_parameter || b->is_parameter || ((set_by(pmu, a) ^ set_by(pmu, b)) & shared);
	(disagree ? rule_fail : rule_warn)(str("events/%s", event->name),
					   "terms with bits of their own",
					   str("%s and %s share bits 0x%" PRIx64 " in \"%s\"",
					       a->name, b->name, shared, event->terms));
	return disagree;
}

static void terms_apart(const struct pmu *pmu)
{
	compare_terms(pmu, collides);
}

static void event_name_case(const struct pmu *pmu)
{
	/* perf's own names for cache events, which POWER repeats in sysfs. */
	static const char *const cache_names[] = { "L1-[di]cache-*", "LLC-*", "[di]TLB-*" };

	for_each_event(event, pmu) {
		bool mixed = strpbrk(event->name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
			     strpbrk(event->name, "abcdefghijklmnopqrstuvwxyz");

		for (size_t i = 0; mixed && i < COUNT_OF(cache_names); i++)
			mixed = !glob_matches(cache_names[i], event->name);
		if (mixed)
			rule_fail(str("events/%s", event->name), "all lower case or all upper case",
				  "mixed case");
	}
}

static bool has_companions(const struct pmu *pmu)
{
	return pmu_folder(pmu, "events/").count > pmu->nr_events;
}

static bool has_companion(const struct pmu *pmu, const char *suffix)
{
	struct attributes files =
		has_companions(pmu) ? pmu_folder(pmu, "events/") : (struct attributes){ 0 };

	for_each_file(file, files)
		if (ends_with(file->path, suffix))
			return true;
	return false;
}

static bool has_scales(const struct pmu *pmu)
{
	return has_companion(pmu, ".scale");
}

static bool has_units(const struct pmu *pmu)
{
	return has_companion(pmu, ".unit");
}

static bool has_flags(const struct pmu *pmu)
{
	return has_companion(pmu, ".snapshot") || has_companion(pmu, ".per-pkg");
}

static void scale(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");

	for_each_file(file, files) {
		double factor;
		char *end;

		if (!ends_with(file->path, ".scale"))
			continue;
		factor = strtod(file->value, &end);
		if (end[strspn(end, " ")] || !isfinite(factor) || factor <= 0)
			rule_fail(path_of(file), "a finite number above 0", quoted(file->value));
	}
}

static void unit(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");

	for_each_file(file, files) {
		const char *end = file->value;

		if (!ends_with(file->path, ".unit"))
			continue;
		while ((unsigned char)*end >= ' ' && *end != '\x7f')
			end++;
		if (*end || !file->value[strspn(file->value, " ")])
			rule_fail(path_of(file), "one line of text", quoted(file->value));
		else if (end - file->value > MAX_UNIT_LENGTH)
			rule_warn(path_of(file), "at most the 31 bytes that perf keeps",
				  quoted(file->value));
	}
}

static void event_flags(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");

	for_each_file(file, files)
		if ((ends_with(file->path, ".snapshot") || ends_with(file->path, ".per-pkg")) &&
		    strcmp(file->value, "1") != 0)
			rule_fail(path_of(file), "1, since perf takes the file's presence as true",
				  quoted(file->value));
}

static void companions(const struct pmu *pmu)
{
	struct attributes files = pmu_folder(pmu, "events/");

	for_each_file(file, files) {
		const char *name = file_name(file);
		char event[NAME_MAX + 1];

		if (!is_companion(name))
			continue;
		snprintf(event, sizeof(event), "%.*s", (int)(strrchr(name, '.') - name), name);
		if (!pmu_event(pmu, event))
			rule_fail(path_of(file), str("an event file events/%s", event),
				  "no such file");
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
		if (!file->value[strspn(file->value, " \t\n")])
			rule_fail(path_of(file), "a value", "an empty file");
}

static const char *const cpu_files[] = { "cpumask", "cpus", "associated_cpus" };

static bool has_cpu_lists(const struct pmu *pmu)
{
	for_each(file, cpu_files, COUNT_OF(cpu_files))
		if (pmu_file(pmu, *file))
			return true;
	return false;
}

/* HiSilicon's drivers print their owner as a plain integer, which is -1 when there is none. */
static bool says_no_owner(const struct pmu *pmu, const char *list)
{
	return strcmp(list, "-1") == 0 &&
	       (after_prefix(pmu->name, "hisi_") || after_prefix(pmu->name, "hns3_"));
}

static void cpu_lists(const struct pmu *pmu)
{
	for_each(file, cpu_files, COUNT_OF(cpu_files)) {
		const char *list = pmu_file(pmu, *file), *problem;
		struct cpuset cpus;

		problem = list && !says_no_owner(pmu, list) ? cpuset_parse(&cpus, list) : NULL;
		if (problem)
			rule_fail(*file, "a CPU list such as 0-3,8",
				  str("\"%s\": %s", list, problem));
	}
}

/* Whether the CPUs that could own the PMU may all be offline. */
static bool may_be_ownerless(const struct pmu *pmu, const char *list)
{
	const struct topology *topology = &pmu->machine->topology;
	const char *present_list = capture_get(topology->capture, CPU_ROOT "/present");
	struct cpuset cpus = pmu_cpu_list(pmu, "associated_cpus");

	if (cpuset_first(&topology->online) < 0)
		return says_no_owner(pmu, list);
	if (cpuset_first(&cpus) >= 0) {
		cpus = cpuset_and(&cpus, &topology->online);
		return cpuset_first(&cpus) < 0;
	}
	if (topology_node_cpus(topology, pmu_node(pmu), &cpus))
		return cpuset_first(&cpus) < 0;
	cpuset_parse(&cpus, present_list ? present_list : "");
	return says_no_owner(pmu, list) && cpuset_count(&cpus) != cpuset_count(&topology->online);
}

static void cpumask_present(const struct pmu *pmu)
{
	const char *list = pmu_file(pmu, "cpumask");

	if (list && *list && !says_no_owner(pmu, list))
		return;
	if (may_be_ownerless(pmu, list ? list : ""))
		rule_skip("the CPUs that could own the PMU may be offline; bring one online");
	if (has_quirk(pmu, LAX) || (list && *list))
		rule_only_warn();
	rule_fail("cpumask", "the CPUs to open events on", quoted(list));
}

static bool system_pmu_lists_cpus(const struct pmu *pmu)
{
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");

	return is_system_pmu(pmu) && cpuset_first(&owners) >= 0;
}

static void cpumask_online(const struct pmu *pmu)
{
	const struct cpuset *online = &pmu->machine->topology.online;
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask"),
		      offline = cpuset_without(&owners, online);

	if (cpuset_first(online) < 0)
		rule_skip(NO_TOPOLOGY);
	if (cpuset_first(&offline) >= 0 && may_be_ownerless(pmu, ""))
		rule_skip("the CPUs that could own the PMU may be offline; bring one online");
	if (cpuset_first(&offline) >= 0)
		rule_fail("cpumask", str("only online CPUs (%s)", cpus_text(online)),
			  str("%s, of which %s is not online", cpus_text(&owners),
			      cpus_text(&offline)));
}

static bool has_known_domain(const struct pmu *pmu)
{
	return system_pmu_lists_cpus(pmu) && pmu->driver.domain != DOMAIN_UNKNOWN;
}

static void cpumask_domains(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");
	enum domain domain = pmu->driver.domain;
	const int *leaders = topology_leaders(topology, domain);
	int *owner_count = rule_alloc(MAX_CPUS * sizeof(int));

	if (domain == DOMAIN_MACHINE) {
		if (cpuset_count(&owners) != 1)
			rule_fail("cpumask", "one CPU, since each would count the same device",
				  cpus_text(&owners));
		return;
	}
	if (!leaders)
		rule_skip(cpuset_first(&topology->online) < 0 ?
				  NO_TOPOLOGY :
				  "sysfs does not say which CPUs share the PMU's domain; "
				  "it needs their topology and cache files");
	for_each_cpu(cpu, &owners)
		if (cpuset_has(&topology->online, cpu))
			owner_count[leaders[cpu]]++;
	for_each_cpu(cpu, &topology->online) {
		struct cpuset members, named;

		if (leaders[cpu] != cpu || owner_count[cpu] == 1 ||
		    (!owner_count[cpu] && has_quirk(pmu, SPARSE)))
			continue;
		members = topology_peers(topology, domain, cpu);
		named = cpuset_and(&members, &owners);
		rule_fail("cpumask",
			  str("one CPU of the %s with CPUs %s", domain_name(domain),
			      cpus_text(&members)),
			  cpus_text(&named));
	}
}

static bool has_associated_cpus(const struct pmu *pmu)
{
	return system_pmu_lists_cpus(pmu) && pmu_file(pmu, "associated_cpus");
}

static void cpumask_associated(const struct pmu *pmu)
{
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");
	struct cpuset associated = pmu_cpu_list(pmu, "associated_cpus");
	struct cpuset strangers = cpuset_without(&owners, &associated);

	if (cpuset_first(&strangers) >= 0)
		rule_fail("cpumask", str("CPUs of associated_cpus (%s)", cpus_text(&associated)),
			  cpus_text(&owners));
}

static bool core_pmu_lists_cpus(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu_file(pmu, "cpus");
}

static void cpus_disjoint(const struct pmu *pmu)
{
	struct cpuset own = pmu_cpus(pmu);

	for_each_pmu(other, pmu->machine) {
		struct cpuset shared;

		if (other == pmu || !core_pmu_lists_cpus(other))
			continue;
		shared = pmu_cpus(other);
		shared = cpuset_and(&shared, &own);
		if (cpuset_first(&shared) < 0)
			continue;
		/* Only online members count, and a capture may not say which those are. */
		if (cpuset_first(&pmu->machine->topology.online) < 0)
			rule_skip(NO_TOPOLOGY);
		rule_fail("cpus", "online CPUs that no other core PMU lists",
			  str("%s, which %s lists too", cpus_text(&shared), other->name));
		return;
	}
}

static const struct rule rules[] = {
	{
		.id = "core-pmu",
		.says = "Under --require-pmu, the machine has a core PMU.",
		.source = "the --require-pmu option",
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
		.fix = "Register the PMU with a type of -1, and let the core choose.",
		.check = type,
	},
	{
		.id = "mux-interval",
		.says = "perf_event_mux_interval_ms is present and a number.",
		.source = "kernel/events/core.c: pmu_dev_attrs",
		.fix = "The core adds this file; look for a failed or half-done registration.",
		.check = mux_interval,
	},
	{
		.id = "format-syntax",
		.says = "Each format names a config word and bits within it.",
		.source = ABI "-format",
		.fix = "Write the format as config:0-7 or config1:0,4-5.",
		.applies = has_formats,
		.check = format_syntax,
	},
	{
		.id = "event-syntax",
		.says = "Each event is a list of term, term=number or term=?.",
		.source = ABI "-events",
		.fix = "Print the event as event=0x1,umask=0x2, with 0x before hexadecimal digits.",
		.applies = has_events,
		.check = event_syntax,
	},
	{
		.id = "terms-known",
		.says = "Each term of an event is a format, or built into perf.",
		.source = ABI "-events",
		.fix = "Add the format attribute, or correct the term's spelling.",
		.applies = has_events,
		.check = terms_known,
	},
	{
		.id = "terms-once",
		.says = "No event repeats a term.",
		.source = PERF_TOOL ": pmu_config_term",
		.fix = "Remove the repeat; perf would merge the two values.",
		.applies = has_events,
		.check = terms_once,
	},
	{
		.id = "terms-fit",
		.says = "Each value fits the bits of its format.",
		.source = PERF_TOOL ": pmu_config_term",
		.fix = "Widen the format or correct the value; perf refuses the event as it is.",
		.applies = has_events,
		.check = terms_fit,
	},
	{
		.id = "terms-apart",
		.says = "Terms used in one event do not collide, though formats may overlap.",
		.source = "commit f87e9114b5e5 (arm-cmn: wp_combine)",
		.fix = "Move one of the two fields to free bits.",
		.applies = has_events,
		.check = terms_apart,
	},
	{
		.id = "event-name-case",
		.says = "An event's name is all lower case or all upper case.",
		.source = ABI "-events",
		.fix = "Use lower case; perf looks a name up in one case, then the other.",
		.level = SHOULD,
		.applies = has_events,
		.check = event_name_case,
	},
	{
		.id = "scale",
		.says = "A .scale file holds a finite number above zero.",
		.source = ABI "-events",
		.fix = "Write a plain floating-point number; perf multiplies each count by it.",
		.applies = has_scales,
		.check = scale,
	},
	{
		.id = "unit",
		.says = "A .unit file holds one line of text.",
		.source = ABI "-events",
		.fix = "Name the unit, or drop the file.",
		.applies = has_units,
		.check = unit,
	},
	{
		.id = "event-flags",
		.says = "A .snapshot or .per-pkg file holds 1.",
		.source = PERF_TOOL ": perf_pmu__parse_snapshot",
		.fix = "Drop the file where the flag is not meant.",
		.level = SHOULD,
		.applies = has_flags,
		.check = event_flags,
	},
	{
		.id = "companions",
		.says = "Each .scale, .unit, .snapshot and .per-pkg file belongs to an event.",
		.source = ABI "-events",
		.fix = "Correct the name, or hide the companion together with its event.",
		.applies = has_companions,
		.check = companions,
	},
	{
		.id = "caps",
		.says = "No file in caps/ is empty.",
		.source = ABI "-caps",
		.fix = "Print a value, or hide the attribute with is_visible().",
		.applies = has_caps,
		.check = caps,
	},
	{
		.id = "cpu-lists",
		.says = "cpumask, cpus and associated_cpus are CPU lists.",
		.source = PERF_TOOL ": pmu_cpumask",
		.fix = "Print with cpumap_print_to_pagebuf(true, ...) or %*pbl.",
		.applies = has_cpu_lists,
		.check = cpu_lists,
	},
	{
		.id = "cpumask-present",
		.says = "A system PMU has a cpumask that is not empty.",
		.source = "commit 95f5819738a7 (arm_dmc620: cpumask)",
		.fix = "Add cpumask in an unnamed attribute group; without it perf counts once per "
		       "CPU.",
		.applies = is_system_pmu,
		.check = cpumask_present,
	},
	{
		.id = "cpumask-online",
		.says = "A system PMU's cpumask names only online CPUs.",
		.source = "kernel/events/core.c: perf_event_open refuses an offline CPU",
		.fix = "Move the PMU to another CPU in the driver's hotplug callback.",
		.applies = system_pmu_lists_cpus,
		.check = cpumask_online,
	},
	{
		.id = "cpumask-domains",
		.says = "cpumask names one CPU in each domain that the PMU counts for.",
		.source =
			PERF_TOOL ": perf opens an event on every CPU of cpumask, and adds them up",
		.fix = "Name exactly one online CPU of each package, die, core or cluster.",
		.applies = has_known_domain,
		.check = cpumask_domains,
	},
	{
		.id = "cpumask-associated",
		.says = "cpumask lies within associated_cpus.",
		.source = "Documentation/admin-guide/perf/arm_dsu_pmu.rst",
		.fix = "Choose the owner from the associated CPUs.",
		.applies = has_associated_cpus,
		.check = cpumask_associated,
	},
	{
		.id = "cpus-disjoint",
		.says = "No online CPU belongs to two core PMUs.",
		.source = "drivers/perf/arm_pmu_platform.c: pmu_parse_irqs",
		.fix = "Correct the interrupt affinity of each PMU in the devicetree or ACPI "
		       "tables.",
		.applies = core_pmu_lists_cpus,
		.check = cpus_disjoint,
	},
};

SUITE_MAIN("sysfs", "any PMU", rules)
