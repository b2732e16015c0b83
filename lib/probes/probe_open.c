// SPDX-License-Identifier: GPL-2.0
/* Opens and closes probes. */
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "engine/options.h"
#include "engine/survey.h"
#include "engine/trace.h"
#include "probe.h"

int probe_syscall(const struct probe *probe)
{
	/* The kernel writes its own size back when it refuses ours. */
	struct probe copy = *probe;

	return (int)syscall(SYS_perf_event_open, &copy.attr, probe->pid, probe->cpu, probe->group,
			    (unsigned long)probe->flags);
}

/* The step is there before the call, which may never return. */
static int open_traced(const struct probe *probe)
{
	struct traced_call *step = trace_add(STEP_OPEN, -1, probe->pid, probe->cpu);
	int fd;

	step->numbers[3] = probe->group;
	step->numbers[4] = NO_ANSWER;
	memcpy(step->words, &probe->newer, sizeof(step->words));
	fd = probe_syscall(probe);
	step->numbers[0] = fd;
	step->numbers[4] = fd < 0 ? errno : 0;
	return fd;
}

/* The events that are open on a CPU with an unsound counter. Most machines have none. */
static struct exposed {
	int fd, cpu;
} *exposed;
static size_t nr_exposed;

static void count_exposure(const struct probe *probe, int fd)
{
	int cpu = probe->cpu < 0 ? sched_getcpu() : probe->cpu, events = 0;
	struct cpu_counters counters;

	if (!has_core_counters(probe->pmu) || probe->attr.type == PERF_TYPE_SOFTWARE || cpu < 0 ||
	    cpu >= MAX_CPUS)
		return;
	counters = survey_of(probe->pmu)->cpus[cpu];
	if (counters.sound == counters.free)
		return;
	*APPEND(exposed, nr_exposed) = (struct exposed){ fd, cpu };
	for_each(event, exposed, nr_exposed)
		events += event->cpu == cpu;
	if (events > counters.sound)
		rule_doubt("counting.every-counter", probe->pmu, "the counters do not count alike");
}

void probe_spare(int fd)
{
	for_each(event, exposed, nr_exposed) {
		if (event->fd == fd) {
			*event = exposed[--nr_exposed];
			return;
		}
	}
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
	fd = open_traced(probe);
	if (fd < 0 && (errno == EMFILE || errno == ENFILE))
		rule_skip(OUT_OF_DESCRIPTORS);
	if (fd < 0)
		return -errno;
	count_exposure(probe, fd);
	return fd;
}

void probe_close(int fd)
{
	if (fd < 0)
		return;
	probe_spare(fd);
	close(fd);
	trace_add(STEP_CLOSE, fd, 0, 0);
}

int probe_errno(const struct probe *probe)
{
	int fd = probe_open(probe);

	probe_close(fd);
	return fd < 0 ? -fd : 0;
}
