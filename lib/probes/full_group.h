/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A group with one event on each free counter of a CPU. Linux does not say which counter an event
 * has, so a counter goes by its member's place in the group, from 1.
 */
#ifndef PMUCHECK_FULL_GROUP_H
#define PMUCHECK_FULL_GROUP_H

#include "control.h"
#include "engine/survey.h"
#include "group.h"

#define NO_SAMPLER (-1)

struct full_group {
	struct probe probe;
	struct group group;
	int sampler; /* the index of the one member that samples, or NO_SAMPLER */
	struct ring *ring;
	unsigned int idle_us; /* how long its CPU was left idle, once it counted */
};

/* What the members counted, each at its last try, over the same work. */
struct counter_comparison {
	uint64_t wrong; /* a bit for each member that is unlike the others */
	uint64_t counts[MAX_EVENTS_AT_ONCE], usual[MAX_EVENTS_AT_ONCE];
};

/* The size of the largest group of the pinned @probe that gets its counters: 1 to @most. */
int count_free_counters(const struct probe *probe, int most);
/* It counts at once. Only one member samples, since any interrupt serves all that are due. */
struct full_group open_full_group(const struct probe *probe, int size, int sampler);
void close_full_group(struct full_group *full);
/* These work on the calling CPU. */
struct counter_comparison compare_members(const struct full_group *full);
struct overflows await_member_overflows(const struct full_group *full);
/* The same with a full group of their own. */
struct counter_comparison compare_counters(const struct probe *probe, int size);
struct overflows overflow_counter(const struct probe *probe, int size, int sampler);
/* The survey of the CPU that the counting @control is on. Each CPU has one, at its first use. */
struct cpu_counters counters_on_cpu(const struct probe *control);
/* The size of a full group that can be trusted there. A note says what that leaves out. */
int sound_counters(const struct probe *control);
void note_held_counters(const struct pmu *pmu);
/* Skips in its prerequisite's name, unless each counter raises its interrupt. */
void need_sound_interrupts(const struct probe *probe, int size);

/* "counter 4 on CPU 1" */
const char *counter_text(int index, int cpu);
/* A finding for each wrong member. @what is "cycles in user mode" or so. */
void expect_counters_alike(const struct counter_comparison *comparison, int size, int cpu,
			   const char *what, bool only_warns);

#endif
