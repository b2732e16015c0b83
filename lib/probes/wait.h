/* SPDX-License-Identifier: GPL-2.0 */
/* The one way to wait for a count, a sample or the kernel. For use inside a check. */
#ifndef PMUCHECK_WAIT_H
#define PMUCHECK_WAIT_H

#include "counter.h"
#include "ring.h"

struct wait {
	struct timeout timeout;
	/* The rest is optional. */
	const struct probe *probe; /* if it counts page faults, a step is one fault */
	struct ring *ring; /* the caller reads it, and so it tells of throttling */
	bool restarts_throttled; /* for an event that may be a sibling */
	/* What has been used up */
	int steps, throttled_steps;
	uint64_t began_us;
};

/* Does one step of work. Returns false, and does nothing, once the wait has timed out. */
bool wait_step(struct wait *wait);

/* Takes steps until @condition holds, and yields whether it does. The rest is a struct wait. */
#define wait_until(condition, ...)                                   \
	({                                                           \
		struct wait wait_ = { .timeout = __VA_ARGS__ };      \
		bool holds_;                                         \
		while (!(holds_ = (condition)) && wait_step(&wait_)) \
			continue;                                    \
		holds_;                                              \
	})

/* The unit of work: a page fault on the software PMU, else most of a period's spinning. */
void do_work(const struct pmu *pmu);

enum progress { HAS_RUN = 1, HAS_COUNTED = 2 };
enum wait_end { PROGRESSED, TIMED_OUT, LOST_COUNTER };

/*
 * Works, for one step at least, until the event has made that @progress since *@reading, which is
 * then its latest.
 */
enum wait_end await_progress(const struct probe *probe, int fd, enum progress progress,
			     struct timeout timeout, struct reading *reading);

#endif
