// SPDX-License-Identifier: GPL-2.0
/* Opens and closes probes. */
#include <sys/syscall.h>
#include <unistd.h>

#include "engine/options.h"
#include "probe.h"

int probe_syscall(const struct probe *probe)
{
	/* The kernel writes its own size back when it refuses ours. */
	struct probe copy = *probe;

	return (int)syscall(SYS_perf_event_open, &copy.attr, probe->pid, probe->cpu, probe->group,
			    (unsigned long)probe->flags);
}

int probe_open(const struct probe *probe)
{
	int fd;

	if (has_quirk(probe->pmu, OPEN_DISTURBS) && !options.disruptive)
		rule_skip("opening this PMU may disturb other users or the kernel; allow that with "
			  "--disruptive");
	/* Only an event that is meant to run is pinned. */
	if (has_quirk(probe->pmu, START_DISTURBS) && !options.disruptive &&
	    (!probe->attr.disabled || probe->attr.pinned))
		rule_skip("counting on this PMU disturbs its other users; allow that with "
			  "--disruptive");
	fd = probe_syscall(probe);
	if (fd < 0 && (errno == EMFILE || errno == ENFILE))
		rule_skip(OUT_OF_DESCRIPTORS);
	return fd < 0 ? -errno : fd;
}

void probe_close(int fd)
{
	if (fd >= 0)
		close(fd);
}

int probe_errno(const struct probe *probe)
{
	int fd = probe_open(probe);

	probe_close(fd);
	return fd < 0 ? -fd : 0;
}
