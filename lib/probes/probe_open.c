// SPDX-License-Identifier: GPL-2.0
/* Opens probes, and judges the outcome. */
#include <sys/syscall.h>
#include <unistd.h>

#include "engine/options.h"
#include "excuse.h"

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

/* Steps from the PMU's control towards @probe. The first step to be refused has an owner. */
static void blame_refusal(const struct probe *probe)
{
	const struct pmu *pmu = probe->pmu;
	struct probe step;

	if (pmu == &pmu->machine->whole && !(pmu = find_pmu_named(pmu->machine, "software")))
		return;
	step = working_probe(pmu);
	step.attr.disabled = probe->attr.disabled;
	if (is_system_pmu(pmu) && probe_errno(&step))
		rule_blame("uncore.opens-enabled", pmu, "events that start enabled are refused");
	step.attr.sample_period = probe->attr.sample_period;
	if (samples_our_work(pmu) && probe_errno(&step))
		rule_blame("sampling.overflows", pmu, "sampling events are refused");
}

int open_control(const struct probe *probe)
{
	int fd = probe_open(probe);

	if (fd >= 0)
		return fd;
	skip_if_excused(probe, -fd);
	blame_refusal(probe);
	if (lacks_mode_filter(probe, -fd))
		rule_skip("the PMU refuses exclude bits, as one with no privilege filter should");
	rule_fail(probe_text(probe), "it opens, since a plain event of the PMU does",
		  outcome_text(-fd));
	rule_end();
}

int expect_opens(const struct probe *probe)
{
	int fd = probe_open(probe);

	if (!breached(fd < 0))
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
		if (!breached(error != *allowed))
			return true;
	for (const int *allowed = errors; *allowed; allowed++)
		expected = str("%s%s %s", expected, allowed == errors ? "" : " or",
			       errno_name(*allowed));
	rule_fail(probe_text(probe), expected, outcome_text(error));
	return false;
}
