/* SPDX-License-Identifier: GPL-2.0 */
/* The one way to build a group. */
#ifndef PMUCHECK_GROUP_H
#define PMUCHECK_GROUP_H

#include "capacity.h"

struct group {
	struct probe member; /* a copy of its event, ready to join */
	int leader;
	int fds[MAX_EVENTS_AT_ONCE];
	int size; /* in hardware events */
	int refusal; /* the errno that stopped its growth, or 0 */
};

struct limit {
	int size, refusal;
};

enum leader {
	HARDWARE_LEADER, /* the event itself */
	SOFTWARE_LEADER, /* a clock beside it */
	STOPPED_LEADER, /* the event itself, disabled: nothing counts until it is enabled */
};

/*
 * A group of @size copies of @probe, or of fewer if one is refused. Its leader must open, and is
 * pinned if @probe is. Members are enabled, because drivers leave disabled ones out of their sums.
 */
struct group open_group(const struct probe *probe, enum leader kind, int size);
/* Goes on with copies of group->member. */
void extend_group(struct group *group, int size);
/* Adds any event. Returns its descriptor, or -errno. */
int join_group(struct group *group, const struct probe *probe);
/* The same for one that the rule builds on: see open_control(). */
int require_member(struct group *group, const struct probe *probe);
void close_group(struct group *group);
struct limit largest_group(struct probe probe, enum leader kind);
/* Whether a group of that size opens, and gets its counters. @probe must be pinned. */
bool group_runs(const struct probe *probe, enum leader kind, int size);
/* A group has one CPU, so this shows whether the driver puts @probe on @cpu. */
bool joins_leader_on(const struct probe *probe, int cpu);
const char *group_text(int size, enum leader kind);

#endif
