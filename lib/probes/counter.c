// SPDX-License-Identifier: GPL-2.0
#include "counter.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "engine/trace.h"

/* The kernel refuses a group that would need more. */
#define LONGEST_READ (16 << 10)

bool counter_try_read_as(int fd, uint64_t read_format, struct reading *reading)
{
	uint64_t words[LONGEST_READ / sizeof(uint64_t)];
	ssize_t size = read(fd, words, sizeof(words));

	if (size >= 0 &&
	    (!size || decode_reading(words, size, read_format, reading) == (size_t)size)) {
		trace_add(STEP_READ, fd, size && reading->time_running,
			  size ? (int64_t)reading->count : 0);
		return size;
	}
	if (expect_call("read()", 0, size < 0 ? errno : 0))
		rule_breach("read()", "what read_format asks for", str("%zd bytes", size));
	rule_end();
}

bool counter_try_read(int fd, struct reading *reading)
{
	return counter_try_read_as(fd, USUAL_READ_FORMAT, reading);
}

struct reading counter_read(int fd)
{
	struct reading reading;

	if (!counter_try_read(fd, &reading)) {
		rule_breach("read()", "a count and two times",
			    "end of file: the event is in the error state");
		rule_end();
	}
	return reading;
}

bool is_impossible(struct reading reading, uint64_t per_ns)
{
	return reading.count / per_ns > reading.time_enabled + LONGEST_TICK_NS;
}

void need_movement(const struct pmu *pmu, bool has_moved)
{
	if (has_quirk(pmu, MOVES_BY_CHANCE))
		rule_skip("the counter moves only by chance, so its counts are not judged");
	if (!has_moved)
		rule_skip("the counter never moved, so nothing can be said of its counts; it needs "
			  "traffic for this PMU");
}

void counter_steer_named(int fd, unsigned long request, unsigned long argument, const char *name)
{
	/* Each is recorded while the event does not count. */
	if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_RESET)
		trace_add(request == PERF_EVENT_IOC_ENABLE ? STEP_ENABLE : STEP_RESET, fd,
			  (int64_t)argument, 0);
	/* Its success is no evidence. */
	if (ioctl(fd, request, argument))
		require_call(name, 0, errno);
	if (request == PERF_EVENT_IOC_DISABLE)
		trace_add(STEP_DISABLE, fd, (int64_t)argument, 0);
}

void counter_enable(int fd)
{
	counter_steer(fd, PERF_EVENT_IOC_ENABLE, 0);
}

void counter_disable(int fd)
{
	counter_steer(fd, PERF_EVENT_IOC_DISABLE, 0);
}

void counter_restart(int fd)
{
	counter_disable(fd);
	counter_enable(fd);
}

void counter_reset(int fd)
{
	counter_steer(fd, PERF_EVENT_IOC_RESET, 0);
}

uint64_t counter_id(int fd)
{
	uint64_t id = 0;

	counter_steer(fd, PERF_EVENT_IOC_ID, (uintptr_t)&id);
	return id;
}

void counter_set_period(int fd, uint64_t period)
{
	counter_steer(fd, PERF_EVENT_IOC_PERIOD, (uintptr_t)&period);
}

bool counter_is_readable(int fd, int timeout_ms)
{
	struct pollfd readable = { .fd = fd, .events = POLLIN };

	return poll(&readable, 1, timeout_ms) > 0 && (readable.revents & POLLIN);
}
