// SPDX-License-Identifier: GPL-2.0
#include "counter.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define LONGEST_TICK_NS 10000000

bool counter_try_read(int fd, struct reading *reading)
{
	ssize_t size = read(fd, reading, sizeof(*reading));

	if (size < 0) {
		rule_fail("read()", "a count and two times", outcome_text(errno));
		rule_end();
	}
	return size == sizeof(*reading);
}

struct reading counter_read(int fd)
{
	struct reading reading;

	if (!counter_try_read(fd, &reading)) {
		rule_fail("read()", "a count and two times",
			  "end of file: the event is in the error state");
		rule_end();
	}
	return reading;
}

bool is_impossible(struct reading reading, uint64_t per_ns)
{
	return reading.count / per_ns > reading.time_enabled + LONGEST_TICK_NS;
}

void need_movement(bool has_moved)
{
	if (!has_moved)
		rule_skip("the counter never moved, so nothing can be said of its counts; it needs "
			  "traffic for this PMU");
}

static void steer(int fd, unsigned long request, const char *name)
{
	if (ioctl(fd, request, 0)) {
		rule_fail(name, "it succeeds", outcome_text(errno));
		rule_end();
	}
}

void counter_enable(int fd)
{
	steer(fd, PERF_EVENT_IOC_ENABLE, "PERF_EVENT_IOC_ENABLE");
}

void counter_disable(int fd)
{
	steer(fd, PERF_EVENT_IOC_DISABLE, "PERF_EVENT_IOC_DISABLE");
}

void counter_reset(int fd)
{
	steer(fd, PERF_EVENT_IOC_RESET, "PERF_EVENT_IOC_RESET");
}
