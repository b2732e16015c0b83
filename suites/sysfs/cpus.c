// SPDX-License-Identifier: GPL-2.0
/* The lists of CPUs, against the topology. */
#include <string.h>

#include "probes/contract.h"

FILE_ORDER(5);

#define PERF_TOOL "tools/perf/util/pmu.c"

static const char *const cpu_files[] = { "cpumask", "cpus", "associated_cpus" };

static bool has_cpu_lists(const struct pmu *pmu)
{
	for_each(file, cpu_files, COUNT_OF(cpu_files))
		if (pmu_file(pmu, *file))
			return true;
	return false;
}

static void check_cpu_lists(const struct pmu *pmu)
{
	for_each(file, cpu_files, COUNT_OF(cpu_files)) {
		const char *list = pmu_file(pmu, *file), *problem;
		struct cpuset cpus;

		problem = list && !says_no_owner(pmu, list) ? cpuset_parse(&cpus, list) : NULL;
		expect_that(!problem, *file, "a CPU list such as 0-3,8",
			    str("\"%s\": %s", list, problem));
	}
}

RULE({
	.id = "cpu-lists",
	.says = "cpumask, cpus and associated_cpus are CPU lists.",
	.source = PERF_TOOL ": pmu_cpumask",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Print with cpumap_print_to_pagebuf(true, ...) or %*pbl.",
	.applies = has_cpu_lists,
	.check = check_cpu_lists,
});

static void check_cpumask_present(const struct pmu *pmu)
{
	const char *list = pmu_file(pmu, "cpumask");

	if (evidence(list && *list && !says_no_owner(pmu, list)) || (!list && may_be_left_out(pmu)))
		return;
	if (may_be_ownerless(pmu))
		rule_skip("the CPUs that could own the PMU may be offline; bring one online");
	if (has_quirk(pmu, LAX) || (list && *list))
		rule_only_warn();
	rule_breach("cpumask", "the CPUs to open events on", quoted(list));
}

RULE({
	.id = "cpumask-present",
	.says = "A system PMU has a cpumask that is not empty.",
	.source = "commit 95f5819738a7 (perf/arm_dmc620: Add cpumask)",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Add cpumask in an unnamed attribute group; without it perf counts once per "
	       "CPU.",
	.applies = is_system_pmu,
	.check = check_cpumask_present,
});

static bool system_pmu_lists_cpus(const struct pmu *pmu)
{
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");

	return is_system_pmu(pmu) && cpuset_first(&owners) >= 0;
}

static void check_cpumask_online(const struct pmu *pmu)
{
	const struct cpuset *online = &pmu->machine->topology.online;
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask"),
		      offline = cpuset_without(&owners, online);

	if (cpuset_first(online) < 0)
		rule_skip(NO_TOPOLOGY);
	if (cpuset_first(&offline) >= 0 && may_be_ownerless(pmu))
		rule_skip("the CPUs that could own the PMU may be offline; bring one online");
	expect_that(cpuset_first(&offline) < 0, "cpumask",
		    str("only online CPUs (%s)", cpus_text(online)),
		    str("%s, of which %s is not online", cpus_text(&owners), cpus_text(&offline)));
}

RULE({
	.id = "cpumask-online",
	.says = "A system PMU's cpumask names only online CPUs.",
	.source = "kernel/events/core.c: perf_event_open refuses an offline CPU",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Move the PMU to another CPU in the driver's hotplug callback.",
	.applies = system_pmu_lists_cpus,
	.check = check_cpumask_online,
});

static bool has_known_domain(const struct pmu *pmu)
{
	return system_pmu_lists_cpus(pmu) && pmu->driver.domain != DOMAIN_UNKNOWN;
}

static void check_cpumask_domains(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");
	enum domain domain = pmu->driver.domain;

	if (domain == DOMAIN_MACHINE) {
		expect_equal("cpumask", 1, cpuset_count(&owners),
			     .expected = "one CPU, since each would count the same device",
			     .seen = cpus_text(&owners));
		return;
	}
	if (!topology_leaders(topology, domain))
		rule_skip(cpuset_first(&topology->online) < 0 ?
				  NO_TOPOLOGY :
				  "sysfs does not say which CPUs share the PMU's domain; "
				  "it needs their topology and cache files");
	expect_one_owner_each(pmu, domain);
}

RULE({
	.id = "cpumask-domains",
	.says = "cpumask names one CPU in each domain that the PMU counts for.",
	.source = PERF_TOOL ": perf opens an event on every CPU of cpumask, and adds them up",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Name exactly one online CPU of each package, die, core or cluster.",
	.applies = has_known_domain,
	.check = check_cpumask_domains,
});

static bool has_associated_cpus(const struct pmu *pmu)
{
	return system_pmu_lists_cpus(pmu) && pmu_file(pmu, "associated_cpus");
}

static void check_cpumask_associated(const struct pmu *pmu)
{
	struct cpuset owners = pmu_cpu_list(pmu, "cpumask");
	struct cpuset associated = pmu_cpu_list(pmu, "associated_cpus");
	struct cpuset strangers = cpuset_without(&owners, &associated);

	if (cpuset_first(&associated) < 0 &&
	    (!pmu->driver.glob || has_quirk(pmu, MAY_HAVE_NO_CPUS)))
		rule_skip("associated_cpus is empty, as on a die without CPUs, so any CPU may own "
			  "the PMU");
	expect_that(cpuset_first(&strangers) < 0, "cpumask",
		    str("CPUs of associated_cpus (%s)", cpus_text(&associated)),
		    cpus_text(&owners));
}

RULE({
	.id = "cpumask-associated",
	.says = "cpumask lies within associated_cpus.",
	.source = "Documentation/admin-guide/perf/arm_dsu_pmu.rst",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Choose the owner from the associated CPUs.",
	.applies = has_associated_cpus,
	.check = check_cpumask_associated,
});

static bool core_pmu_lists_cpus(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu_file(pmu, "cpus");
}

static void check_cpus_disjoint(const struct pmu *pmu)
{
	struct cpuset own = pmu_cpus(pmu);

	for_each_pmu(other, pmu->machine) {
		struct cpuset shared;

		if (evidence(other == pmu || !core_pmu_lists_cpus(other)))
			continue;
		shared = pmu_cpus(other);
		shared = cpuset_and(&shared, &own);
		if (cpuset_first(&shared) < 0)
			continue;
		/* Only online members count, and a capture may not say which those are. */
		if (cpuset_first(&pmu->machine->topology.online) < 0)
			rule_skip(NO_TOPOLOGY);
		rule_breach("cpus", "online CPUs that no other core PMU lists",
			    str("%s, which %s lists too", cpus_text(&shared), other->name));
		return;
	}
}

RULE({
	.id = "cpus-disjoint",
	.says = "No online CPU belongs to two core PMUs.",
	.source = "drivers/perf/arm_pmu_platform.c: pmu_parse_irqs",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.component = OF_FIRMWARE,
	.fix = "Correct the interrupt affinity of each PMU in the devicetree or ACPI "
	       "tables.",
	.applies = core_pmu_lists_cpus,
	.check = check_cpus_disjoint,
});
