/* SPDX-License-Identifier: GPL-2.0 */
/* Waits for a pinned event to count, to stand still or to sample. */
#ifndef PMUCHECK_AWAIT_H
#define PMUCHECK_AWAIT_H

#include "control.h"
#include "group.h"

/* Skips the rule unless two copies of the counting @probe can run at once. */
void need_two_counters(const struct probe *probe);
/* Whether the event's count rises in that time. */
bool counts_within(const struct probe *probe, int fd, struct timeout timeout);
/* Whether it has ever run. The kernel's clock may stand still until the next tick. */
bool runs_within(int fd, struct timeout timeout);
/* These fail and end the rule. */
void require_counting(const struct probe *probe, int fd, const char *offender);
void require_still(const struct probe *probe, int fd, const char *offender);
/* For the next sample in @ring, which may be that of another event than @fd. */
void require_sample(const struct probe *probe, int fd, struct ring *ring, struct sample *sample,
		    const char *offender);

/* Their findings also name the line that called them. */
#define require_counting(...) FROM_HERE(require_counting(__VA_ARGS__))
#define require_still(...) FROM_HERE(require_still(__VA_ARGS__))
#define require_sample(...) FROM_HERE(require_sample(__VA_ARGS__))

#endif
