// SPDX-License-Identifier: GPL-2.0
/* What firmware says of the core PMUs, against the CPUs themselves. */
#include "model/cores.h"

#include "engine/rule.h"
#include "model/cpu_names.h"

#define SOURCE "Documentation/devicetree/bindings/arm/pmu.yaml"

static bool lists_cpus(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && pmu_file(pmu, "cpus");
}

static bool core_pmus_list_cpus(const struct pmu *whole)
{
	for_each_pmu(pmu, whole->machine)
		if (lists_cpus(pmu))
			return true;
	return false;
}

static void check_cpus_covered(const struct pmu *whole)
{
	const struct machine *machine = whole->machine;
	struct cpuset bare = machine->topology.online;

	if (cpuset_first(&bare) < 0)
		rule_skip(NO_TOPOLOGY);
	for_each_pmu(pmu, machine) {
		struct cpuset covered;

		if (!is_core_pmu(pmu))
			continue;
		covered = pmu_cpus(pmu);
		bare = cpuset_without(&bare, &covered);
	}
	if (evidence(cpuset_first(&bare) < 0) || may_be_left_out(whole))
		return;
	if (!is_bare_metal(machine))
		rule_only_warn();
	rule_breach(str("CPUs %s", cpus_text(&bare)), "a core PMU that lists them in cpus",
		    "none, so what a task does there is not counted");
}

RULE({
	.id = "cpus-covered",
	.says = "Each online CPU has a core PMU.",
	.source = SOURCE,
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.component = OF_FIRMWARE,
	.fix = "Describe a PMU and its interrupt for each kind of core, in the devicetree "
	       "or ACPI tables.",
	.whole_system = true,
	.applies = core_pmus_list_cpus,
	.check = check_cpus_covered,
});

static bool has_known_cores(const struct pmu *pmu)
{
	return is_core_pmu(pmu) && has_kinds_of_core(pmu->machine);
}

/* Moves the CPUs of the first one's kind out of @rest. */
static struct cpuset take_alike(struct cpuset *rest, const uint32_t *kinds)
{
	uint32_t kind = kinds[cpuset_first(rest)];
	struct cpuset alike = { 0 };

	for_each_cpu(cpu, rest)
		if (kinds[cpu] == kind)
			cpuset_add(&alike, cpu);
	*rest = cpuset_without(rest, &alike);
	return alike;
}

static const char *cores_text(const struct cpuset *alike, const uint32_t *kinds)
{
	char name[CORE_NAME_SIZE];

	return str("%s on CPUs %s", core_name(kinds[cpuset_first(alike)], name), cpus_text(alike));
}

static void check_right_cores(const struct pmu *pmu)
{
	uint32_t *kinds = rule_alloc(MAX_CPUS * sizeof(*kinds));
	struct cpuset rest = pmu_cpus(pmu);
	const char *all = NULL;
	bool misnamed = false;
	int nr_kinds = 0;

	if (!pmu_file(pmu, "cpus") && may_be_left_out(pmu))
		return;
	read_core_kinds(pmu->machine, kinds);
	for_each_cpu(cpu, &rest)
		if (!kinds[cpu])
			cpuset_remove(&rest, cpu);
	if (cpuset_first(&rest) < 0)
		rule_skip("neither /proc/cpuinfo nor the topology tells the kind of any online CPU "
			  "of this PMU");
	if (!is_bare_metal(pmu->machine))
		rule_only_warn();
	for (; cpuset_first(&rest) >= 0; nr_kinds++) {
		struct cpuset alike = take_alike(&rest, kinds);
		const char *cores = cores_text(&alike, kinds);

		all = all ? str("%s, and %s", all, cores) : cores;
		if (!expect_that(!is_pmu_of_other_core(pmu->name, kinds[cpuset_first(&alike)]),
				 str("CPUs %s", cpus_text(&alike)),
				 str("the kind of core that %s is named for", pmu->name), cores))
			misnamed = true;
	}
	/* The architecture's own events still count rightly. */
	if (nr_kinds > 1 && !misnamed)
		rule_breach("cpus", "one kind of core, as the driver probes one CPU for all", all,
			    .warns = true);
}

RULE({
	.id = "right-cores",
	.says = "A core PMU covers one kind of core, and the kind that it is named for.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_IDENTITY,
	.component = OF_FIRMWARE,
	.fix = "Give each kind of core a PMU of its own, with that core's compatible "
	       "string; "
	       "on x86, use a kernel that knows the CPU.",
	.applies = has_known_cores,
	.check = check_right_cores,
});
