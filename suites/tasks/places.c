// SPDX-License-Identifier: GPL-2.0
/* Events count on the CPUs, and in the cgroup, that they are for. */
#include <unistd.h>

#include "cgroups.h"
#include "probes/affinity.h"
#include "probes/await.h"

FILE_ORDER(3);

static void migrate_to(const struct pmu *pmu, int cpu)
{
	struct probe tied = working_event(pmu, THAT_IS_PINNED | AT_WILL), roaming;
	const char *offender = str("an event for any CPU, on CPU %d", cpu);
	int tied_fd, roaming_fd;
	struct sample sample;
	struct ring *ring;

	if (cpu == tied.cpu)
		return;
	/* A CPU whose control is dead has another rule to answer for it. */
	roaming = working_event_on(pmu, cpu, THAT_SAMPLES | AT_WILL);
	pin_to_cpu(tied.cpu);
	roaming.cpu = -1;
	roaming.attr.sample_type = PERF_SAMPLE_CPU;
	tied_fd = open_control(&tied);
	roaming_fd = open_control(&roaming);
	ring = ring_map(roaming_fd);
	counter_enable(tied_fd);
	counter_enable(roaming_fd);
	pin_to_cpu(cpu);
	ring_drain(ring);
	require_counting(&roaming, roaming_fd, offender);
	require_sample(&roaming, roaming_fd, ring, &sample, offender);
	require_equal("a sample's CPU", cpu, sample.cpu);
	require_still(&tied, tied_fd, str("an event for CPU %d, on CPU %d", tied.cpu, cpu));
	pin_to_cpu(tied.cpu);
	require_counting(&tied, tied_fd, "an event for one CPU, when its task is back");
	ring_unmap(ring);
	probe_close(roaming_fd);
	probe_close(tied_fd);
}

static void check_migration(const struct pmu *pmu)
{
	struct cpuset cpus;

	working_event(pmu, THAT_SAMPLES | AT_WILL);
	cpus = cpus_to_visit(pmu);
	if (cpuset_count(&cpus) < 2)
		rule_skip("it needs two of the PMU's CPUs");
	keep_pmu_set_up(pmu);
	visit_each_cpu(pmu, migrate_to);
}

RULE({
	.id = "migration",
	.says = "An event for any CPU counts and samples wherever its task goes, and one "
		"for a single CPU only there.",
	.source = "perf_event_open(2): pid and cpu",
	.oracle = BY_ABI,
	.breach = WRONG_CPU,
	.fix = "Look at event_filter_match(), and restore all of the counter in add().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_migration,
});

static struct probe for_cgroup(struct probe probe, int cgroup)
{
	probe.pid = cgroup;
	probe.flags = PERF_FLAG_PID_CGROUP;
	probe.attr.sample_type = PERF_SAMPLE_TID;
	return probe;
}

/* Others may be in the cgroup too, so only our own samples tell. */
static bool samples_us(struct probe probe, struct timeout timeout)
{
	struct sample sample;
	struct ring *ring;
	struct wait wait = { timeout, .probe = &probe };
	bool found = false;
	int fd;

	fd = open_control(&probe);
	wait.ring = ring = ring_map(fd);
	counter_enable(fd);
	while (!found && wait_step(&wait)) {
		while (ring_next_sample(ring, &probe.attr, &sample))
			found |= sample.pid == (uint32_t)getpid();
	}
	pinned_read(&probe, fd);
	ring_unmap(ring);
	probe_close(fd);
	return found;
}

static void check_cgroups(const struct pmu *pmu)
{
	struct cgroups cgroups = find_cgroups();
	struct probe own = for_cgroup(working_event(pmu, THAT_SAMPLES | AT_WILL), cgroups.own);
	struct probe other = for_cgroup(own, cgroups.other);
	int error = probe_errno(&own);

	if (error == ENOENT)
		rule_skip("our cgroup does not have the perf_event controller");
	if (error == EINVAL)
		skip_without_controller();
	require_that(samples_us(own, TIMEOUT_SAMPLE), "an event for our cgroup", "it samples us",
		     "it does not");
	if (cgroups.other < 0 || probe_errno(&other) == ENOENT)
		rule_note("not checked: another cgroup's event, since no other has the controller");
	else
		require_that(!samples_us(other, TIMEOUT_NO_SAMPLE), "an event for another cgroup",
			     "it does not sample us", "it does");
}

RULE({
	.id = "cgroups",
	.says = "An event for a cgroup samples that cgroup's tasks, and no others.",
	.source = "perf_event_open(2): PERF_FLAG_PID_CGROUP",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_cgroup_match() and perf_cgroup_switch().",
	.applies = samples_our_work,
	.needs = CPU_WIDE_ACCESS,
	.check = check_cgroups,
});
