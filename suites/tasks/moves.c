// SPDX-License-Identifier: GPL-2.0
/* A cgroup's event follows a task that is moved into it. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cgroups.h"
#include "probes/await.h"
#include "workloads/workload.h"

/* Below our own. One that a killed run left behind is used again. */
#define NAME "pmucheck"

struct task {
	pid_t pid;
	int orders, answers;
};

/* It works once for each byte, and then sends that back. */
static struct task start_task(const struct pmu *pmu)
{
	int orders[2], answers[2];
	pid_t pid = pipe(orders) || pipe(answers) ? -1 : fork();
	char order;

	if (pid < 0)
		rule_skip("no task can be started (%s); see ulimit -u and -n", errno_name(errno));
	if (pid) {
		close(answers[1]);
		return (struct task){ pid, orders[1], answers[0] };
	}
	close(orders[1]);
	while (read(orders[0], &order, 1) == 1) {
		do_work(pmu);
		if (write(answers[1], &order, 1) != 1)
			break;
	}
	_exit(0);
}

static bool task_counts_within(const struct task *task, const struct probe *probe, int fd,
			       struct timeout timeout)
{
	uint64_t before = pinned_read(probe, fd).count;
	struct wait wait = { .timeout.steps = timeout.steps };
	char order = 0;

	while (wait_step(&wait)) {
		if (write(task->orders, &order, 1) != 1 || read(task->answers, &order, 1) != 1)
			rule_skip("the task that was to be counted has been killed");
		if (pinned_read(probe, fd).count > before)
			return true;
	}
	return false;
}

static bool move(int cgroup, pid_t pid)
{
	int fd = openat(cgroup, "cgroup.procs", O_WRONLY | O_CLOEXEC);
	bool has_moved = fd >= 0 && dprintf(fd, "%d\n", pid) > 0;

	probe_close(fd);
	return has_moved;
}

static bool stands_still(const struct probe *probe, int fd)
{
	for (int try = 0; try < ATTEMPTS_AT_STILL_TASK; try++)
		if (!counts_within(probe, fd, TIMEOUT_STILL))
			return true;
	return false;
}

/* Returns what stood in the way, or NULL. */
static const char *watch_move(struct probe probe, int cgroup, const struct task *task)
{
	int fd;

	probe.pid = cgroup;
	probe.flags = PERF_FLAG_PID_CGROUP;
	fd = probe_open(&probe);
	if (fd < 0)
		return str("a new cgroup's event is %s; see tasks.cgroups", outcome_text(-fd));
	counter_enable(fd);
	expect_that(!task_counts_within(task, &probe, fd, TIMEOUT_STILL), "an empty cgroup",
		    "its event stands still", "it counts");
	if (!move(cgroup, task->pid))
		return "a task cannot be moved into a new cgroup from here";
	expect_that(task_counts_within(task, &probe, fd, TIMEOUT_COUNT),
		    "a task that has moved into the cgroup", "it is counted", "it is not");
	expect_that(stands_still(&probe, fd), "a task outside the cgroup, on the same CPU",
		    "it is not counted", "it is");
	probe_close(fd);
	return NULL;
}

static void check_cgroup_moves(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);
	struct task task = start_task(pmu);
	int own = find_cgroups().own;
	const char *obstacle;

	if (mkdirat(own, NAME, 0755) && errno != EEXIST)
		rule_skip("a cgroup cannot be made (%s); run as root", errno_name(errno));
	obstacle = watch_move(probe, openat(own, NAME, O_RDONLY | O_DIRECTORY | O_CLOEXEC), &task);
	close(task.orders);
	waitpid(task.pid, NULL, 0);
	unlinkat(own, NAME, AT_REMOVEDIR);
	if (obstacle)
		rule_skip("%s", obstacle);
}

RULE({
	.id = "cgroup-moves",
	.says = "A cgroup's event counts a task from when it is moved in, and no other "
		"task "
		"that shares its CPU.",
	.source = "kernel/events/core.c: perf_cgroup_switch",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at perf_cgroup_switch() and perf_cgroup_attach().",
	.applies = samples_our_work,
	.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
	.check = check_cgroup_moves,
});
