// SPDX-License-Identifier: GPL-2.0
#include "group.h"

static struct probe as_member(const struct group *group, struct probe probe)
{
	probe.attr.pinned = probe.attr.disabled = 0;
	probe.group = group->leader;
	return probe;
}

struct group open_group(const struct probe *probe, enum leader kind, int size)
{
	struct probe leader =
		kind == SOFTWARE_LEADER ? software_beside(probe, PERF_COUNT_SW_CPU_CLOCK) : *probe;
	struct group group = { 0 };

	leader.attr.disabled = kind == STOPPED_LEADER;
	leader.attr.pinned = probe->attr.pinned;
	group.leader = open_control(&leader);
	group.member = as_member(&group, *probe);
	if (kind != SOFTWARE_LEADER)
		group.fds[group.size++] = group.leader;
	extend_group(&group, size);
	return group;
}

void extend_group(struct group *group, int size)
{
	while (group->size < size && !group->refusal)
		join_group(group, &group->member);
}

int join_group(struct group *group, const struct probe *probe)
{
	struct probe member = as_member(group, *probe);
	int fd = probe_open(&member);

	if (fd < 0)
		group->refusal = -fd;
	else
		group->fds[group->size++] = fd;
	return fd;
}

int require_member(struct group *group, const struct probe *probe)
{
	struct probe member = as_member(group, *probe);

	return group->fds[group->size++] = open_control(&member);
}

void close_group(struct group *group)
{
	while (group->size)
		if (group->fds[--group->size] != group->leader)
			probe_close(group->fds[group->size]);
	probe_close(group->leader);
}

/* Not pinned: a leader that finds its counters taken falls into error, and drivers pass over it. */
struct limit largest_group(struct probe probe, enum leader kind)
{
	struct group group;
	int size;

	probe.attr.pinned = 0;
	group = open_group(&probe, kind, most_at_once(probe.pmu));
	size = group.size;
	close_group(&group);
	return (struct limit){ size, group.refusal };
}

bool group_runs(const struct probe *probe, enum leader kind, int size)
{
	struct group group = open_group(probe, kind, size);
	bool runs = group.size == size && is_scheduled(group.leader);

	close_group(&group);
	return runs;
}

bool joins_leader_on(const struct probe *probe, int cpu)
{
	struct probe leader = software_beside(probe, PERF_COUNT_SW_CPU_CLOCK), member = *probe;
	bool joins;

	leader.cpu = cpu;
	member.group = open_control(&leader);
	joins = !probe_errno(&member);
	probe_close(member.group);
	return joins;
}

const char *group_text(int size, enum leader kind)
{
	return str("a group of %d%s", size,
		   kind == SOFTWARE_LEADER ? " under a software leader" : "");
}
