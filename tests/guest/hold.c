// SPDX-License-Identifier: GPL-2.0
/* hold N COMMAND...: pins N cycle counters on each CPU, as a watchdog does, for a command. */
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct perf_event_attr cycles = { .size = sizeof(cycles), .pinned = 1 };

	if (argc < 3)
		return 2;
	for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++)
		for (long left = strtol(argv[1], NULL, 10); left > 0; left--)
			if (syscall(SYS_perf_event_open, &cycles, -1, cpu, -1,
				    PERF_FLAG_FD_CLOEXEC) < 0)
				return 2;
	if (fork() == 0)
		_exit(execvp(argv[2], argv + 2));
	return wait(NULL) < 0;
}
