// SPDX-License-Identifier: GPL-2.0
/* PMUs that should be there. */
#include <stdlib.h>

#include "drivers/index.h"
#include "engine/options.h"
#include "engine/rule.h"

FILE_ORDER(1);

/* Without even the software PMU, either the capture is partial or the kernel has no perf. */
static bool should_have_core_pmu(const struct pmu *whole)
{
	const struct machine *machine = whole->machine;

	if (options.require_pmu)
		return true;
	return machine->identity.cpu_has_pmu && find_pmu_named(machine, "software") &&
	       (!is_guest(machine) || find_core_pmu(machine, -1));
}

static void core_pmu(const struct pmu *whole)
{
	const struct machine *machine = whole->machine;
	char *why;

	if (evidence(find_core_pmu(machine, -1)) ||
	    (!options.require_pmu && may_be_left_out(whole)))
		return;
	if (!options.require_pmu && (!is_bare_metal(machine) || is_pmu_switched_off(machine)))
		rule_only_warn();
	why = why_no_core_pmu(machine);
	rule_breach(PMU_ROOT, "a core PMU", str("none: %s", why));
	free(why);
}

RULE({
	.id = "core-pmu",
	.says = "A CPU that has counters has a core PMU; under --require-pmu, any does.",
	.source = "the CPU's manual, or the --require-pmu option",
	.oracle = BY_ABI,
	.breach = WRONG_IDENTITY,
	.component = OF_FIRMWARE,
	.fix = "Check the firmware's PMU description, the kernel configuration and the "
	       "hypervisor.",
	.whole_system = true,
	.applies = should_have_core_pmu,
	.check = core_pmu,
});

/* On the other architectures, some drivers of core PMUs name no event. */
static bool should_list_events(const struct pmu *pmu)
{
	enum arch arch = pmu->machine->identity.arch;

	return is_core_pmu(pmu) && (arch == ARCH_ARM64 || arch == ARCH_X86 || arch == ARCH_POWERPC);
}

static void lists_events(const struct pmu *pmu)
{
	expect_that(has_events(pmu), "events/", "at least an event for cycles",
		    is_guest(pmu->machine) ?
			    "none: the hypervisor tells this guest of no event; let it pass "
			    "the host's on" :
			    "none: the CPU, or a hypervisor, tells the driver of no event",
		    .excused = may_be_left_out(pmu));
}

RULE({
	.id = "lists-events",
	.says = "A core PMU lists some events.",
	.source = "each driver's events/ group, which shows what the CPU says it has",
	.oracle = BY_DRIVER,
	.breach = NOT_COUNTED,
	.component = OF_SILICON,
	.fix = "See which events the CPU, or the hypervisor in its place, reports.",
	.applies = should_list_events,
	.check = lists_events,
});

/* A guest has only what its hypervisor passes on, and a capture without the basics is partial. */
static const char *provider_of(const struct driver *row, const struct machine *machine)
{
	if (!row->provider || machine->identity.hypervisor || !find_core_pmu(machine, -1) ||
	    !find_pmu_named(machine, "software"))
		return NULL;
	return row->provider(&machine->identity);
}

static bool expects_pmus(const struct pmu *whole)
{
	for_each_driver(row)
		if (provider_of(row, whole->machine))
			return true;
	return false;
}

static void expected_pmus(const struct pmu *whole)
{
	for_each_driver(row) {
		const char *provider = provider_of(row, whole->machine);

		if (provider)
			expect_that(has_pmu_like(whole->machine, row->glob), row->glob,
				    str("such a PMU on this CPU, from %s", provider),
				    "none; load the module, or use a kernel that knows the CPU",
				    .excused = may_be_left_out(whole));
	}
}

RULE({
	.id = "expected-pmus",
	.says = "The kernel offers the system PMUs that this model of CPU has.",
	.source = "each driver's table of CPU models",
	.oracle = BY_DRIVER,
	.breach = NOT_COUNTED,
	.fix = "Load the module or enable the option that the result names.",
	.whole_system = true,
	.applies = expects_pmus,
	.check = expected_pmus,
});
