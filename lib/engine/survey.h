/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a hardware PMU can do, found out once before its first live rule. The survey judges nothing:
 * each flaw that it meets has a rule that reports it.
 */
#ifndef PMUCHECK_SURVEY_H
#define PMUCHECK_SURVEY_H

#include "model/encode.h"
#include "model/machine.h"

/* Both are 0 until that CPU has been surveyed. */
struct cpu_counters {
	uint8_t free; /* the size of the largest group that runs */
	uint8_t sound; /* that of the largest whose members all count alike */
};

struct survey {
	bool has_begun;
	bool had_company; /* it was taken in a batch */
	/* Of a system PMU */
	bool runs;
	/* An event that takes an ordinary counter, and was seen to move. */
	bool has_moving_event;
	struct encoding moving_event;
	/* Of a core PMU */
	int held; /* counters that a group may ask for, but does not get */
	char holder[64]; /* who has those; empty if nobody was found */
	struct cpu_counters cpus[MAX_CPUS];
	/* Of the software PMU: the step that its control has reached on each CPU. */
	uint8_t proven[MAX_CPUS];
	/* Of the whole machine, from slow searches */
	uint64_t vacant_until_ns; /* see NO_HOLDER_NS */
	bool knows_watchdog, watchdog_uses_perf;
};

/* A descriptor of the run's surveys, which the runner hands to each suite. */
int surveys_channel(void);
/* In memory that all the processes of a run share. */
struct survey *survey_of(const struct pmu *pmu);
/* Whether two system PMUs were seen to do the same. */
bool surveys_agree(const struct pmu *one, const struct pmu *other);

#endif
