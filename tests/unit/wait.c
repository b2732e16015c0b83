// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>
#include <sys/ioctl.h>

#include "probes/wait.h"
#include "workloads/workload.h"

#define RING_FD 77

static int enables;

/* In place of the C library's, so that a restart needs no kernel. */
int ioctl(int fd, unsigned long request, ...)
{
	enables += fd == RING_FD && request == PERF_EVENT_IOC_ENABLE;
	return 0;
}

static int steps_of(struct wait wait)
{
	int steps = 0;

	while (wait_step(&wait))
		steps++;
	return steps;
}

TEST(a_wait_ends_when_its_condition_holds_or_its_steps_are_used_up)
{
	int tests = 0;
	bool holds = wait_until(++tests == 3, TIMEOUT(.steps = 2));

	EXPECT_TRUE(holds);
	tests = 0;
	holds = wait_until(++tests == 4, TIMEOUT(.steps = 2));
	EXPECT_FALSE(holds);
	EXPECT_EQ(tests, 3);
}

TEST(a_least_time_outlasts_the_steps)
{
	uint64_t began = thread_time_us();

	steps_of((struct wait){ .timeout = { .steps = 1, .least_us = 20000 } });
	EXPECT_GE(thread_time_us() - began, 20000);
}

TEST(throttled_steps_are_free_but_not_for_ever)
{
	struct ring ring = { .fd = RING_FD };
	struct wait wait = { .timeout.steps = 5, .ring = &ring };

	EXPECT_EQ(steps_of(wait), 5);
	ring.is_throttled = true;
	EXPECT_EQ(steps_of(wait), 5 + FREE_THROTTLED_STEPS);
	EXPECT_EQ(enables, 0);
}

TEST(only_a_throttled_event_is_restarted)
{
	struct ring ring = { .fd = RING_FD };
	struct wait wait = { .timeout.steps = 1000, .ring = &ring, .restarts_throttled = true };
	int steps;

	steps_of(wait);
	EXPECT_EQ(enables, 0);
	ring.is_throttled = true;
	steps = steps_of(wait);
	EXPECT_EQ(enables, steps / STEPS_BETWEEN_RESTARTS);
}

TEST_HARNESS_MAIN
