// SPDX-License-Identifier: GPL-2.0
/* Each software event counts its own kind of thing. */
#include "probes/affinity.h"
#include "probes/await.h"
#include "workloads/workload.h"

#define TIMES 3

static void work(void)
{
	spin_for_us(WORK_US);
}

static void fault(void)
{
	fault_once();
}

static void sleep_briefly(void)
{
	sleep_us(100);
}

static void move_and_return(void)
{
	int first = first_allowed_cpu(NULL);

	pin_to_cpu(cpuset_next(allowed_cpus(), first));
	pin_to_cpu(first);
}

#define KIND(name, ...) { "PERF_COUNT_SW_" #name, PERF_COUNT_SW_##name, __VA_ARGS__ }

static const struct kind {
	const char *name;
	uint64_t config;
	void (*cause)(void);
	bool is_in_kernel;
} kinds[] = {
	KIND(TASK_CLOCK, work, false),
	KIND(PAGE_FAULTS_MIN, fault, false),
	KIND(CONTEXT_SWITCHES, sleep_briefly, true),
	KIND(CPU_MIGRATIONS, move_and_return, true),
};

static int start(struct probe probe, uint64_t config)
{
	int fd;

	probe.cpu = -1;
	probe.attr.config = config;
	fd = open_control(&probe);
	counter_enable(fd);
	return fd;
}

static int count_rises(int fd, void (*cause)(void), int steps)
{
	uint64_t before = counter_read(fd).count;
	struct wait wait = { .timeout.steps = steps };
	int rises = 0;

	while (rises < TIMES && wait_step(&wait)) {
		uint64_t now;

		cause();
		now = counter_read(fd).count;
		rises += now > before;
		before = now;
	}
	return rises;
}

static void check_software_events(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS);
	int dummy = start(probe, PERF_COUNT_SW_DUMMY);

	for_each(kind, kinds, COUNT_OF(kinds)) {
		int fd;

		if ((kind->is_in_kernel && probe.attr.exclude_kernel) ||
		    (kind->cause == move_and_return && cpuset_count(allowed_cpus()) < 2)) {
			rule_note("not checked: %s, which takes a privilege or a second CPU",
				  kind->name);
			continue;
		}
		fd = start(probe, kind->config);
		require_equal(str("the rises of %s", kind->name), TIMES,
			      count_rises(fd, kind->cause, TIMEOUT_COUNT.steps));
		counter_disable(fd);
		require_equal(str("the rises of a disabled %s", kind->name), 0,
			      count_rises(fd, kind->cause, TIMES));
	}
	require_equal("PERF_COUNT_SW_DUMMY", 0, counter_read(dummy).count);
}

RULE({
	.id = "software-events",
	.says = "The task clock, minor faults, context switches and migrations rise when "
		"the task causes them, and the dummy event never does.",
	.source = "perf_event_open(2): PERF_TYPE_SOFTWARE",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at the event's perf_sw_event() call, and at perf_swevent_match().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_software_events,
});
