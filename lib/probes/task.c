// SPDX-License-Identifier: GPL-2.0
#include "task.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum order { WORK = NEW_THREAD + 1, EXEC };

/* In the task, with its own ends of the pipes. */
static struct task self;

static NORETURN void give_up(const char *call)
{
	rule_skip("%s failed (%s); it takes room for a few more tasks and files", call,
		  strerror(errno));
}

/* The answers end here, since their pipe is closed. It prints our usage to a pipe that is full. */
static NORETURN void run_new_program(void)
{
	dup2(self.output, STDOUT_FILENO);
	dup2(self.output, STDERR_FILENO);
	execl("/proc/self/exe", "pmucheck", "--help", NULL);
	/* An answer tells that there was no exec. */
	if (write(self.answers, "", 1) != 1)
		give_up("write");
	rule_skip("this program cannot run itself again (%s); mount /proc", strerror(errno));
}

static void *serve(void *is_thread)
{
	char order = 0;
	pthread_t thread;
	pid_t child;

	while (write(self.answers, &order, 1) == 1 && read(self.orders, &order, 1) == 1) {
		if (order == WORK) {
			do_work(self.pmu);
		} else if (order == EXEC) {
			run_new_program();
		} else if (order == NEW_THREAD) {
			if ((errno = pthread_create(&thread, NULL, serve, &self)))
				give_up("pthread_create");
			pthread_join(thread, NULL);
			break;
		} else if ((child = fork())) {
			if (child < 0)
				give_up("fork");
			break;
		}
	}
	if (!is_thread)
		_exit(0);
	return NULL;
}

static void await_answer(const struct task *task)
{
	char answer;

	/* It has said why, unless it was killed. */
	if (read(task->answers, &answer, 1) != 1)
		rule_end();
}

static void give_order(const struct task *task, char order)
{
	if (write(task->orders, &order, 1) != 1)
		give_up("write");
}

static void fill_pipe(int fd)
{
	static const char filling[PIPE_BUF];

	fcntl(fd, F_SETFL, O_NONBLOCK);
	while (write(fd, filling, sizeof(filling)) > 0)
		continue;
	fcntl(fd, F_SETFL, 0);
}

enum pipe_end { READING_END, WRITING_END };

static int keep_end(const int *ends, enum pipe_end kept)
{
	close(ends[kept == READING_END ? WRITING_END : READING_END]);
	return ends[kept];
}

struct task start_task(const struct pmu *pmu)
{
	int orders[2], answers[2], output[2];
	struct task task = { .pmu = pmu };

	if (pipe2(orders, O_CLOEXEC) || pipe2(answers, O_CLOEXEC) || pipe2(output, O_CLOEXEC))
		give_up("pipe");
	fill_pipe(output[1]);
	/* So that we can wait for a successor. */
	prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
	if ((task.pid = fork()) < 0)
		give_up("fork");
	task.orders = keep_end(orders, task.pid ? WRITING_END : READING_END);
	task.answers = keep_end(answers, task.pid ? READING_END : WRITING_END);
	task.output = keep_end(output, task.pid ? READING_END : WRITING_END);
	if (!task.pid) {
		self = task;
		serve(NULL);
	}
	await_answer(&task);
	return task;
}

void hand_on(const struct task *task, enum successor successor)
{
	give_order(task, successor);
	await_answer(task);
	if (successor == NEW_PROCESS)
		waitpid(task->pid, NULL, 0);
}

void exec_task(const struct task *task)
{
	bool has_failed = false;
	char answer;

	give_order(task, EXEC);
	while (read(task->answers, &answer, 1) > 0)
		has_failed = true;
	if (has_failed)
		rule_end();
}

void end_task(const struct task *task)
{
	close(task->orders);
	close(task->answers);
	close(task->output);
	while (wait(NULL) > 0)
		continue;
}

bool task_counts_within(const struct task *task, const struct probe *probe, int fd,
			struct timeout timeout)
{
	uint64_t before = pinned_read(probe, fd).count;
	struct wait wait = { .timeout.steps = timeout.steps };

	while (wait_step(&wait)) {
		give_order(task, WORK);
		await_answer(task);
		if (pinned_read(probe, fd).count > before)
			return true;
	}
	return false;
}

void(require_task_counts)(const struct task *task, const struct probe *probe, int fd,
			  const char *offender)
{
	for (int rise = 0; rise < RISES_FOR_TASK; rise++)
		require_that(task_counts_within(task, probe, fd, TIMEOUT_COUNT), offender,
			     "it is counted", "it is not");
}

void(require_task_uncounted)(const struct task *task, const struct probe *probe, int fd,
			     const char *offender)
{
	require_that(!task_counts_within(task, probe, fd, TIMEOUT_STILL), offender,
		     "it is not counted", "it is");
}

bool hangs_up(int fd, int timeout_ms)
{
	struct pollfd hang_up = { .fd = fd };

	return poll(&hang_up, 1, timeout_ms) > 0 && (hang_up.revents & POLLHUP);
}
