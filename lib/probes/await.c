// SPDX-License-Identifier: GPL-2.0
#include "await.h"

#include "full_group.h"
#include "workloads/workload.h"

#define STIMULUS_US 100

struct probe counting_event(const struct pmu *pmu)
{
	struct probe probe = counting_control(pmu, -1);

	if (is_software_pmu(pmu)) {
		probe.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
		probe.attr.exclude_kernel = 1;
	}
	return probe;
}

/* The clocks would not do: a limit on their overflows hangs Linux 6.16 and 6.17. */
struct probe sampling_event(const struct pmu *pmu)
{
	struct probe probe = is_software_pmu(pmu) ? counting_event(pmu) : sampling_control(pmu, -1);

	if (is_software_pmu(pmu))
		probe.attr.sample_period = 1;
	return probe;
}

void need_two_counters(const struct probe *probe)
{
	if (has_core_counters(probe->pmu) && counters_on_cpu(probe).free < 2)
		rule_skip("it needs two free counters");
}

void do_work(const struct pmu *pmu)
{
	if (is_software_pmu(pmu))
		fault_once();
	else
		spin_for_us(STIMULUS_US);
}

bool counts_within(const struct probe *probe, int fd, int stimuli)
{
	uint64_t before = pinned_read(probe, fd).count;

	while (stimuli--) {
		do_work(probe->pmu);
		if (pinned_read(probe, fd).count > before)
			return true;
	}
	return false;
}

bool runs_within(int fd, int stimuli)
{
	struct reading reading = { 0 };

	while (stimuli-- && counter_try_read(fd, &reading) && !reading.time_running)
		spin_for_us(STIMULUS_US);
	return reading.time_running;
}

void require_counting(const struct probe *probe, int fd, const char *offender)
{
	require(counts_within(probe, fd, STIMULI_FOR_A_COUNT), offender, "it counts",
		"it stands still");
}

void require_still(const struct probe *probe, int fd, const char *offender)
{
	require(!counts_within(probe, fd, STIMULI_IN_VAIN), offender, "it stands still",
		"it counts");
}

bool await_sample(const struct probe *probe, int fd, struct ring *ring, struct sample *sample)
{
	for (int stimuli = 0; stimuli < STIMULI_FOR_A_SAMPLE; stimuli++) {
		if (ring_next_sample(ring, &probe->attr, sample))
			return true;
		do_work(probe->pmu);
	}
	/* It may only have lost its counter. */
	pinned_read(probe, fd);
	return false;
}

void require_sample(const struct probe *probe, int fd, struct ring *ring, struct sample *sample,
		    const char *offender)
{
	require(await_sample(probe, fd, ring, sample), offender, "a sample", "none comes");
}
