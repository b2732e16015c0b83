// SPDX-License-Identifier: GPL-2.0
/*
 * hold N|churn COMMAND...: for the time of a command, pins N cycle counters on each CPU as a
 * watchdog does, or keeps opening and closing a few as a monitor does.
 */
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_EVENTS 1024

static int fds[MAX_EVENTS], nr_fds;

static bool open_on_each_cpu(long count, bool pinned)
{
	struct perf_event_attr cycles = { .size = sizeof(cycles), .pinned = pinned };

	for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		for (long left = count; left > 0 && nr_fds < MAX_EVENTS; left--) {
			fds[nr_fds] = (int)syscall(SYS_perf_event_open, &cycles, -1, cpu, -1,
						   PERF_FLAG_FD_CLOEXEC);
			if (fds[nr_fds++] < 0)
				return false;
		}
	}
	return true;
}

int main(int argc, char **argv)
{
	bool churns = argc > 1 && strcmp(argv[1], "churn") == 0;

	if (argc < 3 || !open_on_each_cpu(strtol(argv[1], NULL, 10), true))
		return 2;
	if (fork() == 0)
		_exit(execvp(argv[2], argv + 2));
	for (int round = 0; churns && !waitpid(-1, NULL, WNOHANG); round++) {
		if (!open_on_each_cpu(1 + round % 3, round % 2))
			return 2;
		usleep(round % 5 * 200);
		while (nr_fds)
			close(fds[--nr_fds]);
	}
	return !churns && wait(NULL) < 0;
}
