// SPDX-License-Identifier: GPL-2.0
#include "wait.h"

#include "workloads/workload.h"

static bool counts_faults(const struct probe *probe)
{
	return probe && probe->attr.type == PERF_TYPE_SOFTWARE &&
	       probe->attr.config == PERF_COUNT_SW_PAGE_FAULTS;
}

static bool has_timed_out(struct wait *wait)
{
	unsigned int least_us = wait->timeout.least_us;

	if (least_us && !wait->began_us)
		wait->began_us = thread_time_us();
	return wait->steps >= wait->timeout.steps &&
	       (!least_us || thread_time_us() >= wait->began_us + least_us);
}

bool wait_step(struct wait *wait)
{
	bool is_throttled = wait->ring && wait->ring->is_throttled;

	if (has_timed_out(wait))
		return false;
	wait->throttled_steps += is_throttled;
	if (!is_throttled || wait->throttled_steps > FREE_THROTTLED_STEPS)
		wait->steps++;
	/* Linux 6.12's tick releases only leaders. */
	if (is_throttled && wait->restarts_throttled &&
	    wait->throttled_steps % STEPS_BETWEEN_RESTARTS == 0)
		counter_restart(wait->ring->fd);

	if (counts_faults(wait->probe))
		fault_once();
	else if (wait->timeout.sleeps)
		sleep_us(wait->timeout.step_us);
	else if (wait->timeout.step_us)
		spin_for_us(wait->timeout.step_us);
	return true;
}

void do_work(const struct pmu *pmu)
{
	if (is_software_pmu(pmu))
		fault_once();
	else
		spin_for_us(WORK_US);
}

enum wait_end await_progress(const struct probe *probe, int fd, enum progress progress,
			     struct timeout timeout, struct reading *reading)
{
	struct wait wait = { .timeout = timeout, .probe = probe };
	const struct reading before = *reading;

	while (wait_step(&wait)) {
		if (!counter_try_read_as(fd, probe->attr.read_format, reading))
			return LOST_COUNTER;
		if ((!(progress & HAS_RUN) || reading->time_running > before.time_running) &&
		    (!(progress & HAS_COUNTED) || reading->count > before.count))
			return PROGRESSED;
	}
	return TIMED_OUT;
}
