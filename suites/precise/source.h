/* SPDX-License-Identifier: GPL-2.0 */
/* The three kinds of hardware that take a sample themselves, and how each is asked. */
#ifndef PMUCHECK_PRECISE_SOURCE_H
#define PMUCHECK_PRECISE_SOURCE_H

#include "probes/sampler.h"

/* Of cycles. A multiple of 16, and far below the kernel's limit on the rate. */
#define PRECISE_PERIOD 100016

#define PRECISE_RULE(...) \
	RULE({ .oracle = BY_ABI, .breach = WRONG_RECORD, .needs = REAL_HARDWARE, __VA_ARGS__ })

/* The highest level of precise_ip; for an AMD core, that which Linux hands on to IBS. */
int max_precise(const struct pmu *pmu);
bool has_pebs(const struct pmu *pmu);
bool is_ibs(const struct pmu *pmu);
bool has_pebs_or_ibs(const struct pmu *pmu);
/* An event that samples our cycles, as exactly as it can, and was seen to give samples. */
struct probe precise_cycles(const struct pmu *pmu);
/* The same, untried, with that level. */
struct probe cycles_at_level(const struct pmu *pmu, int level);
void spin_a_period(void);
bool is_inside_touch(uint64_t ip);

#endif
