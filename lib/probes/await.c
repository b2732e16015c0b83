// SPDX-License-Identifier: GPL-2.0
#include "await.h"

#include "full_group.h"

void need_two_counters(const struct probe *probe)
{
	if (has_core_counters(probe->pmu) && counters_on_cpu(probe).free < 2)
		rule_skip("it needs two free counters");
}

bool counts_within(const struct probe *probe, int fd, struct timeout timeout)
{
	struct reading reading = pinned_read(probe, fd);

	return work_until(probe, fd, HAS_COUNTED, timeout, &reading);
}

bool runs_within(int fd, struct timeout timeout)
{
	struct reading reading = { 0 };

	wait_until(!counter_try_read(fd, &reading) || reading.time_running, timeout);
	return reading.time_running;
}

void(require_counting)(const struct probe *probe, int fd, const char *offender)
{
	require_that(counts_within(probe, fd, TIMEOUT_COUNT), offender, "it counts",
		     "it stands still");
}

void(require_still)(const struct probe *probe, int fd, const char *offender)
{
	require_that(!counts_within(probe, fd, TIMEOUT_STILL), offender, "it stands still",
		     "it counts");
}

void(require_sample)(const struct probe *probe, int fd, struct ring *ring, struct sample *sample,
		     const char *offender)
{
	bool came = wait_until(ring_next_sample(ring, &probe->attr, sample), TIMEOUT_SAMPLE,
			       .probe = probe, .ring = ring);

	/* It may only have lost its counter. */
	if (!came)
		pinned_read(probe, fd);
	require_that(came, offender, "a sample", "none comes");
}
