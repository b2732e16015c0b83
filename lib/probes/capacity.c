// SPDX-License-Identifier: GPL-2.0
#include "capacity.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "affinity.h"

/* The kernel gives the first PID namespace this inode number. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU
#define UNSEEN "a process that this one cannot see"

struct probe pinned_probe(const struct pmu *pmu)
{
	struct probe probe = working_probe(pmu);

	if (probe.pid == 0)
		pin_to_cpu(probe.cpu);
	probe.attr.pinned = 1;
	return probe;
}

bool is_scheduled(int fd)
{
	struct reading reading;

	return counter_try_read(fd, &reading);
}

int usable_counters(const struct probe *probe)
{
	int fds[MAX_EVENTS_AT_ONCE], opened = 0, running = 0;
	struct probe single = *probe;

	single.attr.pinned = 1;
	single.attr.disabled = 0;
	single.group = -1;
	while (running == opened && opened < MAX_EVENTS_AT_ONCE &&
	       (fds[opened] = probe_open(&single)) >= 0)
		running += is_scheduled(fds[opened++]);
	while (opened)
		probe_close(fds[--opened]);
	return running;
}

void skip_if_held(const struct pmu *pmu)
{
	const char *holder = possible_holder(pmu);

	if (holder)
		rule_skip("no counter is free; %s may hold them", holder);
}

struct reading pinned_read(const struct probe *probe, int fd)
{
	struct reading reading;

	if (counter_try_read(fd, &reading))
		return reading;
	skip_if_held(probe->pmu);
	rule_fail(probe_text(probe), "it gets a counter, since nobody else holds one",
		  "it opened, but cannot be scheduled");
	rule_end();
}

/* 1 if the process has an event open, 0 if not, -1 if we may not look. */
static int has_perf_event(int pid)
{
	DIR *fds = opendir(str("/proc/%d/fd", pid));
	const struct dirent *item;
	int found = 0;

	if (!fds)
		return errno == ENOENT || errno == ESRCH ? 0 : -1;
	while (!found && (item = readdir(fds))) {
		char target[32] = "";

		if (readlinkat(dirfd(fds), item->d_name, target, sizeof(target) - 1) > 0)
			found = strcmp(target, "anon_inode:[perf_event]") == 0;
		else if (errno == EACCES)
			found = -1;
	}
	closedir(fds);
	return found;
}

static const char *other_process(void)
{
	const struct dirent *item;
	struct stat namespace;
	bool unseen = access("/proc/1", F_OK);
	int holder = 0;
	DIR *processes = opendir("/proc");

	if (!processes)
		return UNSEEN;
	while (!holder && (item = readdir(processes))) {
		int pid = parse_decimal(item->d_name);
		int found = pid > 0 && pid != getpid() ? has_perf_event(pid) : 0;

		holder = found > 0 ? pid : 0;
		unseen |= found < 0;
	}
	closedir(processes);
	if (holder)
		return str("process %d", holder);
	unseen |=
		!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != INITIAL_PID_NAMESPACE;
	return unseen ? UNSEEN : NULL;
}

const char *possible_holder(const struct pmu *pmu)
{
	const struct identity *identity = &pmu->machine->identity;
	const char *watchdog = capture_get(&pmu->machine->capture, "/proc/sys/kernel/nmi_watchdog");
	const char *process = other_process();

	if (is_core_pmu(pmu) && parse_decimal(watchdog) > 0)
		return "the NMI watchdog (kernel.nmi_watchdog)";
	if (process || !is_core_pmu(pmu) || identity->emulated)
		return process;
	if (identity->hypervisor)
		return "the hypervisor";
	/* Some Intel cores give each SMT thread half of the counters that they validate for. */
	return identity->arch == ARCH_X86 ? "firmware or an SMT sibling" : NULL;
}
