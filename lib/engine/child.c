// SPDX-License-Identifier: GPL-2.0
#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "results/tap.h"
#include "stop.h"

/* Room for the longest value, with every byte escaped. A longer line is split. */
#define LONGEST_LINE (1 << 21)
#define FIRST_BUFFER_SIZE (1 << 14)
#define KILL_GRACE_MS 1000
#define NS_PER_MS 1000000

uint64_t deadline_after(int milliseconds)
{
	return monotonic_ns() + (uint64_t)milliseconds * NS_PER_MS;
}

static void close_pipe(const int ends[2])
{
	close(ends[0]);
	close(ends[1]);
}

static void resize_buffer(struct child *child, size_t size)
{
	child->buffer = allocated(realloc(child->buffer, size + 1));
	child->size = size;
}

/* Pipes, because a small kernel may have no sockets. */
bool child_fork(struct child *child)
{
	int ends[2];

	*child = (struct child){ .pid = -1, .output = -1 };
	tap_flush();
	if (pipe2(child->input, O_CLOEXEC))
		return false;
	if (pipe2(ends, O_CLOEXEC)) {
		close_pipe(child->input);
		return false;
	}
	child->pid = fork();
	if (child->pid == 0) {
		/* So that Ctrl-C reaches only the parent, which ends things in order. */
		setpgid(0, 0);
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		stop_unwatch();
		close(ends[0]);
		close(child->input[1]);
		dup2(child->input[0], STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		if (child->input[0] > STDERR_FILENO)
			close(child->input[0]);
		if (ends[1] > STDERR_FILENO)
			close(ends[1]);
		return true;
	}
	close(ends[1]);
	if (child->pid < 0) {
		close(ends[0]);
		close_pipe(child->input);
		return false;
	}
	child->output = ends[0];
	resize_buffer(child, FIRST_BUFFER_SIZE);
	return false;
}

static const char *take_line(struct child *child)
{
	char *line = child->buffer + child->start;
	char *newline = memchr(line, '\n', child->end - child->start);

	if (newline) {
		*newline = '\0';
		child->start = newline + 1 - child->buffer;
		return line;
	}
	child->end -= child->start;
	child->start = 0;
	memmove(child->buffer, line, child->end);
	if (child->end < child->size)
		return NULL;
	if (child->size < LONGEST_LINE) {
		resize_buffer(child, 2 * child->size);
		return NULL;
	}
	child->buffer[child->end] = '\0';
	child->end = 0;
	return child->buffer;
}

enum child_event child_read_line(struct child *child, uint64_t deadline_ns, const char **line)
{
	while (!(*line = take_line(child))) {
		int64_t left_ms = (int64_t)(deadline_ns - monotonic_ns()) / NS_PER_MS;
		bool stopping = stop_cause();
		ssize_t got;

		/* Whoever waits for our output must not wait for the child's too. */
		tap_flush();
		/* What has arrived is read first, but a babbling child cannot hold us. */
		if (left_ms < -KILL_GRACE_MS ||
		    !stop_poll(child->output, stopping || left_ms < 0 ? 0 : (int)left_ms + 1)) {
			if (stopping)
				return CHILD_STOP_REQUESTED;
			if (left_ms <= 0)
				return CHILD_TIMED_OUT;
			continue;
		}
		got = read(child->output, child->buffer + child->end, child->size - child->end);
		if (got <= 0)
			return CHILD_CLOSED;
		child->end += got;
	}
	return CHILD_LINE;
}

bool child_has_exited(const struct child *child)
{
	siginfo_t ending = { 0 };

	return waitid(P_PID, child->pid, &ending, WEXITED | WNOHANG | WNOWAIT) || ending.si_pid;
}

static bool await_exit(const struct child *child, int grace_ms)
{
	uint64_t deadline = deadline_after(grace_ms);
	struct timespec slice = { .tv_nsec = 50L * NS_PER_MS };
	sigset_t exits, before;
	bool exited;

	if (child_has_exited(child))
		return true;
	sigemptyset(&exits);
	sigaddset(&exits, SIGCHLD);
	sigprocmask(SIG_BLOCK, &exits, &before);
	while (!(exited = child_has_exited(child)) && monotonic_ns() < deadline)
		sigtimedwait(&exits, NULL, &slice);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return exited;
}

static void signal_group(pid_t pid, int number)
{
	/* The child may not have made its group yet. */
	if (kill(-pid, number))
		kill(pid, number);
}

int child_end(struct child *child, bool expect_exit, int grace_ms)
{
	int status = -1;

	if (!expect_exit) {
		signal_group(child->pid, SIGTERM);
		signal_group(child->pid, SIGCONT);
	}
	close(child->output);
	close_pipe(child->input);
	free(child->buffer);
	await_exit(child, grace_ms);
	/* Also what it left running. Until it is reaped, nobody else can have its number. */
	signal_group(child->pid, SIGKILL);
	if (await_exit(child, KILL_GRACE_MS))
		waitpid(child->pid, &status, 0);
	return status;
}

char *describe_loss(const char *who, enum child_event event, int status, int timeout_ms,
		    const char *last_words)
{
	char *ending = describe_status(status), *cause;

	if (event == CHILD_STOP_REQUESTED)
		cause = xstrdup(stop_cause());
	else if (event == CHILD_TIMED_OUT)
		cause = xasprintf("%s timed out after %g s (see --timeout)%s%s", who,
				  timeout_ms / 1000.0, status == -1 ? " and " : "",
				  status == -1 ? ending : "");
	else
		cause = xasprintf("%s %s before its end%s%s", who, ending,
				  last_words ? ", saying: " : "", last_words ? last_words : "");
	free(ending);
	return cause;
}

char *describe_status(int status)
{
	if (status == -1)
		return xstrdup("cannot be killed, so it is stuck in the kernel");
	if (WIFSIGNALED(status))
		return xasprintf("was killed by signal %d (%s)", WTERMSIG(status),
				 strsignal(WTERMSIG(status)));
	return xasprintf("exited with status %d", WEXITSTATUS(status));
}
