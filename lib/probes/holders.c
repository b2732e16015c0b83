// SPDX-License-Identifier: GPL-2.0
#include "holders.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/crew.h"
#include "engine/options.h"
#include "engine/survey.h"
#include "limits.h"
#include "lines.h"
#include "workloads/workload.h"

/* The kernel gives the first PID namespace this inode number. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU

struct open_events {
	int events; /* that other processes have open */
	int busiest, its_events;
	bool is_partial;
};

/* Returns -1 if we may not look. */
static int count_events_of(int pid)
{
	DIR *fds = opendir(str("/proc/%d/fd", pid));
	const struct dirent *item;
	int events = 0;

	if (!fds)
		return errno == ENOENT || errno == ESRCH ? 0 : -1;
	while (events >= 0 && (item = readdir(fds))) {
		char target[32] = "";

		if (readlinkat(dirfd(fds), item->d_name, target, sizeof(target) - 1) > 0)
			events += strcmp(target, "anon_inode:[perf_event]") == 0;
		else if (errno == EACCES)
			events = -1;
	}
	closedir(fds);
	return events;
}

static struct open_events count_open_events(void)
{
	struct open_events found = { .is_partial = access("/proc/1", F_OK) };
	DIR *processes = opendir("/proc");
	const struct dirent *item;
	struct stat namespace;

	found.is_partial |=
		!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != INITIAL_PID_NAMESPACE;
	while (processes && (item = readdir(processes))) {
		int pid = parse_decimal(item->d_name);
		int events = pid > 0 && getpgid(pid) != getpgrp() ? count_events_of(pid) : 0;

		found.is_partial |= events < 0;
		found.events += events > 0 ? events : 0;
		if (events > found.its_events) {
			found.busiest = pid;
			found.its_events = events;
		}
	}
	if (processes)
		closedir(processes);
	return found;
}

static struct open_events search_for_events(const struct machine *machine, int wanted)
{
	uint64_t *vacant_until = &survey_of(&machine->whole)->vacant_until_ns;
	uint64_t end = monotonic_ns() + HOLDER_SEARCH_NS;
	struct open_events best = count_open_events();

	if (!best.events && monotonic_ns() < *vacant_until)
		return best;
	while (best.events < wanted && monotonic_ns() < end) {
		struct open_events next;

		sleep_us(HOLDER_SEARCH_PAUSE_US);
		next = count_open_events();
		if (next.events > best.events)
			best = next;
	}
	*vacant_until = best.events ? 0 : monotonic_ns() + NO_HOLDER_NS;
	return best;
}

static bool may_share_with_sibling(const struct pmu *pmu)
{
	const struct topology *topology = &pmu->machine->topology;
	struct cpuset cpus = pmu_cpus(pmu);

	cpus = topology_peers(topology, DOMAIN_CORE, cpuset_first(&cpus));
	/* It happens only while the sibling has an event, which --exclusive rules out. */
	return has_quirk(pmu, SHARED_WITH_SIBLING) && cpuset_count(&cpus) > 1 && !options.exclusive;
}

/* The setting is also that of POWER's own detector and of the buddy one, which need no counter. */
static bool watchdog_uses_perf(const struct machine *machine)
{
	struct survey *survey = survey_of(&machine->whole);

	if (!survey->knows_watchdog)
		survey->watchdog_uses_perf =
			access("/proc/kallsyms", R_OK) ||
			find_line("/proc/kallsyms", "* watchdog_overflow_callback*");
	survey->knows_watchdog = true;
	return survey->watchdog_uses_perf;
}

static bool has_watchdog(const struct pmu *pmu)
{
	const char *setting = capture_get(&pmu->machine->capture, "/proc/sys/kernel/nmi_watchdog");

	return is_core_pmu(pmu) && parse_decimal(setting) > 0 && watchdog_uses_perf(pmu->machine);
}

static struct holders weigh(const struct pmu *pmu, int missing)
{
	struct open_events found;

	if (has_watchdog(pmu))
		missing--;
	if (!missing)
		return (struct holders){ HOLDS, "the NMI watchdog (kernel.nmi_watchdog)" };
	/* The other rules of a batch would pass for holders, and so excuse a defect. */
	need_to_be_alone();
	found = search_for_events(pmu->machine, missing);
	if (found.events)
		return (struct holders){ found.events >= missing ? HOLDS : MAY_HOLD,
					 str("process %d", found.busiest) };
	if (found.is_partial)
		return (struct holders){ MAY_HOLD, "a process that this one may not look at" };
	return (struct holders){ NOBODY_HOLDS, NULL };
}

struct holders find_holders(const struct pmu *pmu, struct missing_counters missing)
{
	struct holders holders = { NOBODY_HOLDS, NULL };
	int unexplained = missing.count - (may_share_with_sibling(pmu) ? missing.total / 2 : 0);

	if (unexplained <= 0)
		return (struct holders){ HOLDS, "an SMT sibling" };
	if (has_groups(pmu))
		holders = weigh(pmu, unexplained);
	if (options.exclusive && holders.certainty == HOLDS)
		rule_note("%s holds counters, which --exclusive forbids", holders.who);
	if (options.exclusive)
		holders.certainty = NOBODY_HOLDS;
	return holders;
}

void skip_if_held(const struct pmu *pmu, struct missing_counters missing)
{
	struct holders holders = find_holders(pmu, missing);

	if (holders.certainty != NOBODY_HOLDS)
		rule_skip("too few counters are free; %s may hold them", holders.who);
}

struct leniency if_held(struct holders holders)
{
	if (holders.certainty != MAY_HOLD)
		return (struct leniency){ .excused = holders.certainty == HOLDS };
	return (struct leniency){ .warns = true,
				  .why = str("%s may be the cause, and with --exclusive this fails",
					     holders.who) };
}
