// SPDX-License-Identifier: GPL-2.0
/* Which driver gets an event, by its type and code. */
#include "model/generic_events.h"
#include "probes/control.h"
#include "probes/excuse.h"

FILE_ORDER(1);

#define PERF_CORE "kernel/events/core.c: perf_init_event"

static void unused_type(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu);

	open_control(&probe);
	probe.attr.type = UNUSED_TYPE;
	expect_refused(&probe, ENOENT);
	if (probe.pid < 0) {
		probe.pid = 0;
		probe.cpu = -1;
		expect_refused(&probe, ENOENT);
	}
}

RULE({
	.id = "unused-type",
	.says = "An event of a type that no PMU has is refused with ENOENT.",
	.source = PERF_CORE,
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Some event_init() lacks its first test: return -ENOENT for a foreign "
	       "attr.type.",
	.whole_system = true,
	.needs = LIVE_KERNEL,
	.check = unused_type,
});

static bool type_is_taken(const struct machine *machine, int type)
{
	for_each_pmu(pmu, machine)
		if (pmu->type == type)
			return true;
	return false;
}

/* The core offers an event of an unregistered type to every driver in turn. */
static void declines_foreign(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);

	probe.attr.type = UNUSED_TYPE;
	expect_refused(&probe, ENOENT);
	if (find_core_pmu(pmu->machine, -1) || type_is_taken(pmu->machine, PERF_TYPE_RAW))
		return;
	probe.attr.type = PERF_TYPE_RAW;
	expect_refused(&probe, ENOENT);
	probe.attr.type = PERF_TYPE_HARDWARE;
	probe.attr.config = PERF_COUNT_HW_CPU_CYCLES;
	expect_refused(&probe, ENOENT);
}

RULE({
	.id = "declines-foreign",
	.says = "An event that this PMU would accept is refused with ENOENT under a "
		"foreign type.",
	.source = PERF_CORE,
	.oracle = BY_ABI,
	.breach = WRONG_IDENTITY,
	.fix = "Start event_init() by returning -ENOENT for a foreign attr.type. Every "
	       "driver is asked, so the fault may be in a neighbour.",
	.applies = is_device_pmu,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = declines_foreign,
});

/* A part that is ignored shows only where the other two make an event that this CPU has. */
static void expect_no_cache_event_beyond_last(const struct pmu *pmu)
{
	const uint64_t caches = PERF_COUNT_HW_CACHE_MAX, operations = PERF_COUNT_HW_CACHE_OP_MAX,
		       results = PERF_COUNT_HW_CACHE_RESULT_MAX;

	for (uint64_t cache = 0; cache <= caches; cache++)
		for (uint64_t operation = 0; operation <= operations; operation++)
			for (uint64_t result = 0; result <= results; result++) {
				struct probe probe =
					generic_probe(pmu, PERF_TYPE_HW_CACHE,
						      cache | operation << 8 | result << 16);

				if (cache == caches || operation == operations || result == results)
					expect_open(probe_text(&probe), ANY_ERRNO,
						    probe_errno(&probe));
			}
}

/* System PMUs refuse tasks, so a generic event that only opens CPU-wide went to one of them. */
static void generic_unclaimed(const struct pmu *pmu)
{
	working_event(pmu, THAT_OPENS);
	for (uint64_t id = 0; id < PERF_COUNT_HW_MAX; id++) {
		struct probe probe = generic_probe(pmu, PERF_TYPE_HARDWARE, id);
		int for_task = probe_errno(&probe);

		probe.pid = -1;
		if (!evidence(!for_task))
			expect_open(probe_text(&probe), ANY_ERRNO, probe_errno(&probe),
				    .expected =
					    str("%s, as it is for a task", outcome_text(for_task)));
	}
	expect_no_cache_event_beyond_last(pmu);
}

RULE({
	.id = "generic-unclaimed",
	.says = "A generic event that the core PMU declines is claimed by no other PMU, and a "
		"cache event beyond the last by none.",
	.source = PERF_CORE,
	.oracle = BY_ABI,
	.breach = WRONG_IDENTITY,
	.fix = "Test attr.type first in a system PMU's event_init(), and each part of a cache "
	       "event in the core PMU's.",
	.applies = is_core_pmu,
	.needs = CPU_WIDE_ACCESS,
	.check = generic_unclaimed,
});

/* The core refuses a group member on another CPU than its leader, which shows where it went. */
static void generic_keeps_cpu(const struct pmu *pmu)
{
	struct probe cycles = generic_probe(pmu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	struct probe control = working_event(pmu, THAT_OPENS);
	struct cpuset cpus = pmu_cpus(pmu);

	cycles.pid = control.pid = -1;
	open_control(&control);
	if (probe_errno(&cycles))
		rule_skip("there are no generic cycles on this PMU to try it with; see the "
			  "generic-opens rule");
	for_each_cpu(cpu, &cpus) {
		struct probe leader;
		int error;

		cycles.cpu = control.cpu = cpu;
		leader = software_beside(&cycles, PERF_COUNT_SW_CPU_CLOCK);
		cycles.group = control.group = open_control(&leader);
		probe_close(open_control(&control));
		error = probe_errno(&cycles);
		expect_open(probe_text(&cycles), 0, error,
			    .expected = "it joins a software leader on the same CPU",
			    .seen = str("%s: a driver moved it before declining it",
					outcome_text(error)));
		probe_close(cycles.group);
	}
}

RULE({
	.id = "generic-keeps-cpu",
	.says = "A generic event stays on the CPU that it was opened for.",
	.source = "commit 6d7d51e88e21 (drivers/perf: hisi_pcie: Check the type first in "
		  "pmu::event_init())",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "A system PMU's event_init() sets event->cpu before it tests attr.type.",
	.applies = is_core_pmu,
	.needs = CPU_WIDE_ACCESS,
	.check = generic_keeps_cpu,
});

static bool has_code_limit(const struct pmu *pmu)
{
	return pmu->driver.code_limit;
}

static bool has_sibling_core_pmu(const struct pmu *pmu)
{
	for_each_pmu(other, pmu->machine)
		if (other != pmu && is_core_pmu(other))
			return is_core_pmu(pmu);
	return false;
}

static bool lists_generic_events(const struct pmu *pmu)
{
	struct generic_event generic;

	for (size_t i = 0; is_core_pmu(pmu) && i < pmu->nr_events; i++)
		if (generic_event_named(pmu->events[i].name, &generic))
			return true;
	return false;
}

static uint64_t aimed_at(const struct pmu *pmu, uint64_t config)
{
	return (uint64_t)pmu->type << PMU_TYPE_SHIFT | config;
}

static void generic_opens(const struct pmu *pmu)
{
	/* On x86 a plain generic event always goes to the big cores. */
	bool must_aim = has_sibling_core_pmu(pmu) && pmu->machine->identity.arch == ARCH_X86;

	working_event(pmu, THAT_OPENS);
	for_each_event(event, pmu) {
		struct generic_event generic;
		struct probe probe;
		int error;

		if (!generic_event_named(event->name, &generic))
			continue;
		probe = generic_probe(pmu, generic.type,
				      must_aim ? aimed_at(pmu, generic.config) : generic.config);
		error = probe_errno(&probe);
		skip_if_excused(&probe, error);
		expect_open(str("events/%s", event->name), 0, error,
			    .expected = str("its generic form, %s, opens", probe_text(&probe)),
			    .leniency = if_guest(pmu));
	}
}

RULE({
	.id = "generic-opens",
	.says = "A generic or cache event that sysfs lists also opens by its generic "
		"number.",
	.source = "include/uapi/linux/perf_event.h: PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Make the driver's generic and cache maps agree with its sysfs table.",
	.applies = lists_generic_events,
	.needs = LIVE_KERNEL,
	.check = generic_opens,
});

static void code_limit(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);

	probe.attr.config = pmu->driver.code_limit - 1;
	expect_opens(&probe);
	probe.attr.config = pmu->driver.code_limit;
	expect_refused_somehow(&probe, EINVAL, ENOENT, EOPNOTSUPP);
}

RULE({
	.id = "code-limit",
	.says = "The last valid event code opens, and the first invalid one is refused.",
	.source = "the driver's event_init(); the limit is in lib/drivers/",
	.oracle = BY_DRIVER,
	.breach = WRONG_COUNT,
	.fix = "Correct the comparison with the highest event code.",
	.applies = has_code_limit,
	.needs = LIVE_KERNEL,
	.check = code_limit,
});

static void extended_type(const struct pmu *pmu)
{
	struct probe probe =
		generic_probe(pmu, PERF_TYPE_HARDWARE, aimed_at(pmu, PERF_COUNT_HW_CPU_CYCLES));
	struct cpuset own = pmu_cpus(pmu),
		      foreign = cpuset_without(&pmu->machine->topology.online, &own);
	int error;

	working_event(pmu, THAT_OPENS);
	error = probe_errno(&probe);
	/* EINVAL: the core knows no extended type either, so the driver sees one huge config. */
	if (pmu->machine->identity.arch != ARCH_X86 && (error == ENOENT || error == EINVAL))
		need_feature(pmu, EXTENDED_TYPES);
	if (expect_opens(&probe) < 0)
		return;
	if (cpuset_first(&foreign) >= 0) {
		struct probe astray = probe;

		astray.cpu = cpuset_first(&foreign);
		expect_refused(&astray, ENOENT);
	}
}

RULE({
	.id = "extended-type",
	.says = "With several core PMUs, a generic event can be aimed at one of them.",
	.source = "commit 5c816728651a (arm_pmu: Add PERF_PMU_CAP_EXTENDED_HW_TYPE "
		  "capability)",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Set PERF_PMU_CAP_EXTENDED_HW_TYPE, and decline CPUs of another kind.",
	.applies = has_sibling_core_pmu,
	.needs = LIVE_KERNEL,
	.check = extended_type,
});
