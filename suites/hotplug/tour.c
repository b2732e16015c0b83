// SPDX-License-Identifier: GPL-2.0
/* Several CPUs leave and return. A new driver's events and interrupts stay with its owner. */
#include "bench/interrupt.h"
#include "engine/changes.h"
#include "probes/control.h"
#include "probes/owner.h"
#include "probes/unplug.h"

/* Until a CPU has left, an interrupt that was never placed is not where the owner is. */
FILE_ORDER(1);

#define MAX_LEAVERS 3

/* Returns whether the tour is to go on. @fd is an event that was running before it began. */
typedef bool inspection(const struct probe *probe, int fd, const char *when);

/* Whether the PMU may be out of every online CPU's reach. */
static bool has_emptied_node(const struct pmu *pmu, const struct cpuset *gone, int cpu)
{
	struct cpuset peers = topology_peers(&pmu->machine->topology, DOMAIN_NODE, cpu);

	peers = cpuset_without(&peers, gone);
	return cpuset_first(&peers) < 0;
}

static void tour(const struct pmu *pmu, inspection *inspect)
{
	struct probe probe = working_event(pmu, THAT_RUNS);
	struct cpuset leavers = unpluggable(&pmu->machine->topology.online), gone = { 0 };
	int fd = open_control(&probe), order[MAX_LEAVERS], count = 0;

	counter_enable(fd);
	if (!inspect(&probe, fd, "at the start"))
		return;
	while (count < MAX_LEAVERS && count + 1 < cpuset_count(&pmu->machine->topology.online)) {
		int cpu = cpu_of_group(pmu, fd);

		if (cpu < 0 || !cpuset_has(&leavers, cpu) || !try_offline(cpu))
			break;
		order[count++] = cpu;
		cpuset_add(&gone, cpu);
		rule_progress();
		if (home_of(&probe) < 0 && has_emptied_node(pmu, &gone, cpu))
			return;
		if (!inspect(&probe, fd, "after the owner has left"))
			return;
	}
	if (!count)
		rule_skip("the PMU's CPU cannot go offline");
	for_each(cpu, order, count) {
		rule_progress();
		if (change_setting(online_file(*cpu), "1") ||
		    !inspect(&probe, fd, "after an earlier owner has returned"))
			break;
	}
}

/* Nothing says which interrupt serves which of the driver's PMUs, so any of them will do. */
static bool is_owner(const struct probe *probe, int cpu)
{
	for_each_pmu(pmu, probe->pmu->machine) {
		struct probe other;

		if (is_new_pmu(pmu) && (!find_working_probe(pmu, &other) || home_of(&other) == cpu))
			return true;
	}
	return false;
}

static bool inspect_interrupts(const struct probe *probe, int fd, const char *when)
{
	const struct interrupts *interrupts = &probe->pmu->driver.as_new->interrupts;
	int home = cpu_of_group(probe->pmu, fd);

	if (home < 0)
		return false;
	for_each(number, interrupts->numbers, interrupts->count) {
		struct cpuset cpus = cpus_of_interrupt(*number),
			      allowed = cpus_allowed_interrupt(*number);
		int cpu = cpuset_first(&cpus);

		if (cpu < 0)
			continue;
		/* One that was never placed may be on the right CPU by chance. */
		if (!expect_that(cpuset_count(&allowed) <= 1 &&
					 (cpu == home || is_owner(probe, cpu)),
				 str("the interrupt %s", when),
				 str("it goes only to CPU %d, which has the events", home),
				 str("it may go to CPU %s", cpus_text(&allowed))))
			return false;
	}
	return true;
}

static void check_interrupt_follows(const struct pmu *pmu)
{
	tour(pmu, inspect_interrupts);
}

RULE({
	.id = "interrupt-follows",
	.says = "While several CPUs leave and return, the interrupt goes to the CPU that has the "
		"events.",
	.source = "include/linux/perf_event.h: struct pmu",
	.oracle = BY_ABI,
	.breach = UNTIDY,
	.fix = "Call irq_set_affinity() in probe(), and wherever the owner changes; else the "
	       "handler races with add(), del() and read().",
	.applies = has_known_interrupts,
	.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
	.may_damage = true,
	.check = check_interrupt_follows,
});

static bool inspect_events(const struct probe *probe, int fd, const char *when)
{
	int home = home_of(probe), cpu = cpu_of_group(probe->pmu, fd);

	return expect_that(cpu >= 0 && cpu == home, str("an open event %s", when),
			   "it is on the online CPU that new events go to",
			   cpu < 0  ? "it is on an offline CPU" :
			   home < 0 ? "no new event opens" :
				      str("it is on CPU %d, and they go to CPU %d", cpu, home));
}

/* Else it is lost when that CPU leaves, and races with those on the owner. */
static void expect_brought_home(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_OPENS);
	struct cpuset owners = owners_now(pmu),
		      others = cpuset_without(&pmu->machine->topology.online, &owners);
	int fd;

	probe.cpu = cpuset_first(&others);
	fd = probe.cpu < 0 || cpuset_first(&owners) < 0 ? -1 : probe_open(&probe);
	if (fd >= 0)
		expect_that(cpu_of_group(pmu, fd) != probe.cpu, "an event for another CPU",
			    "it is refused, or goes to the owner", "it stays on that CPU",
			    .warns = true);
	probe_close(fd);
}

static void check_events_follow(const struct pmu *pmu)
{
	expect_brought_home(pmu);
	tour(pmu, inspect_events);
}

RULE({
	.id = "events-follow",
	.says = "While several CPUs leave and return, old and new events are on one online CPU.",
	.source = "kernel/events/core.c: perf_pmu_migrate_context",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Set event->cpu to the owner in event_init(), and call perf_pmu_migrate_context() "
	       "wherever the owner changes.",
	.applies = is_new_pmu,
	.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
	.may_damage = true,
	.check = check_events_follow,
});
