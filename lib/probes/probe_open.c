// SPDX-License-Identifier: GPL-2.0
/* Opens probes, and judges the outcome. */
#include <sys/syscall.h>
#include <unistd.h>

#include "engine/access.h"
#include "engine/options.h"
#include "probe.h"

static struct {
	int *fds;
	size_t count;
	bool deferred;
} opened;

static void close_all(void *unused)
{
	(void)unused;
	while (opened.count)
		close(opened.fds[--opened.count]);
	opened.deferred = false;
}

int probe_syscall(const struct probe *probe)
{
	/* The kernel writes its own size back when it refuses ours. */
	struct probe copy = *probe;

	return (int)syscall(SYS_perf_event_open, &copy.attr, probe->pid, probe->cpu, probe->group,
			    0UL);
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
	if (fd < 0)
		return -errno;
	*APPEND(opened.fds, opened.count) = fd;
	if (!opened.deferred)
		rule_defer(close_all, NULL);
	opened.deferred = true;
	return fd;
}

void probe_close(int fd)
{
	for (size_t i = opened.count; i--;) {
		if (opened.fds[i] == fd) {
			opened.fds[i] = opened.fds[--opened.count];
			close(fd);
			return;
		}
	}
}

int probe_errno(const struct probe *probe)
{
	int fd = probe_open(probe);

	probe_close(fd);
	return fd < 0 ? -fd : 0;
}

void skip_if_excused(const struct probe *probe, int error)
{
	const char *denial = access_denied(probe->pid < 0 ? ACCESS_CPU_WIDE : ACCESS_KERNEL);
	bool refused_access = error == EACCES || error == EPERM;

	if (!error)
		return;
	/* Without the privilege we must ask for exclude_kernel, which a driver may refuse. */
	if (denial && (refused_access || (probe->attr.exclude_kernel && error != ENOENT)))
		rule_skip("%s", denial);
	if (has_quirk(probe->pmu, FIRMWARE_DECIDES))
		rule_skip("firmware or the hypervisor refuses this PMU's events (%s); "
			  "grant performance data collection there",
			  errno_name(error));
	if (refused_access && !has_capability(CAP_SYS_ADMIN))
		rule_skip("this PMU wants more privilege (%s); run as root", errno_name(error));
	if (error == EBUSY)
		rule_skip("another user holds the PMU (EBUSY); stop other profilers");
}

int open_or_skip(const struct probe *probe)
{
	int fd = probe_open(probe);

	if (fd < 0) {
		skip_if_excused(probe, -fd);
		rule_skip("the control, %s, is %s", probe_text(probe), outcome_text(-fd));
	}
	return fd;
}

int expect_opens(const struct probe *probe)
{
	int fd = probe_open(probe);

	if (fd >= 0)
		return fd;
	skip_if_excused(probe, -fd);
	rule_fail(probe_text(probe), "it opens", outcome_text(-fd));
	return -1;
}

bool expect_refused_with(const struct probe *probe, const int *errors)
{
	const char *expected = "refused with";
	int error = probe_errno(probe);

	for (const int *allowed = errors; *allowed; allowed++)
		if (error == *allowed)
			return true;
	for (const int *allowed = errors; *allowed; allowed++)
		expected = str("%s%s %s", expected, allowed == errors ? "" : " or",
			       errno_name(*allowed));
	rule_fail(probe_text(probe), expected, outcome_text(error));
	return false;
}
