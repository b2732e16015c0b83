/* SPDX-License-Identifier: GPL-2.0 */
/* Opens probes, and judges the outcome. */
#ifndef PMUCHECK_EXPECT_H
#define PMUCHECK_EXPECT_H

#include "probe.h"

/* For a rule's .applies: the PMUs that must have a control. */
bool must_open(const struct pmu *pmu);
/* The first step of working_event(), which is what rules call. */
struct probe plain_event(const struct pmu *pmu);
/*
 * For an event that the rule builds on. If it is refused, the rule skips where that has an excuse
 * or a prerequisite answers for it, and otherwise fails and ends.
 */
int open_control(const struct probe *probe);

/* The same for one that needs @feature, which an old kernel may lack. */
int open_with_feature(const struct probe *probe, enum feature feature);

/* Fails the rule, and returns -1, unless this opens. */
int expect_opens(const struct probe *probe);
/* Fails the rule, and returns false, unless this is refused with one of the listed errnos. */
#define expect_refused(probe, ...) expect_refused_with(probe, (const int[]){ __VA_ARGS__, 0 }, true)
/* The same where Linux promises no errno, so that another one only warns. */
#define expect_refused_somehow(probe, ...) \
	expect_refused_with(probe, (const int[]){ __VA_ARGS__, 0 }, false)
bool expect_refused_with(const struct probe *probe, const int *errors, bool errno_matters);

/* Their findings also name the line that called them. */
#define open_control(...) FROM_HERE(open_control(__VA_ARGS__))
#define open_with_feature(...) FROM_HERE(open_with_feature(__VA_ARGS__))
#define expect_opens(...) FROM_HERE(expect_opens(__VA_ARGS__))
#define expect_refused_with(...) FROM_HERE(expect_refused_with(__VA_ARGS__))

#endif
