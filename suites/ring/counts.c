// SPDX-License-Identifier: GPL-2.0
/* A sample carries the counts of its whole group. */
#include <inttypes.h>
#include <string.h>

#include "probes/await.h"

#define MEMBERS 2

struct group_sample {
	struct perf_event_header header;
	uint64_t size, time_enabled, time_running;
	struct {
		uint64_t count, id;
	} members[MEMBERS];
};

static struct group_sample next_sample(const struct probe *leader, int fd, struct ring *ring)
{
	const struct perf_event_header *record;
	struct group_sample sample;

	wait_until((record = ring_next_of(ring, PERF_RECORD_SAMPLE)), TIMEOUT_SAMPLE,
		   .probe = leader, .ring = ring);
	if (!record)
		pinned_read(leader, fd);
	require_that(record, "a group's leader", "a sample", "none comes");
	require_equal("the size of a group's sample", sizeof(sample), record->size);
	return *(struct group_sample *)memcpy(&sample, record, sizeof(sample));
}

static void check_group_counts(const struct pmu *pmu)
{
	struct probe member = working_event(pmu, THAT_COUNTS | AT_WILL),
		     leader = working_event(pmu, THAT_SAMPLES | AT_WILL);
	struct group_sample first, last;
	struct ring *ring;
	struct group group;
	int rises[MEMBERS] = { 0 };

	need_two_counters(&member);
	leader.attr.sample_type = PERF_SAMPLE_READ;
	leader.attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	group = open_group(&leader, STOPPED_LEADER, 1);
	require_member(&group, &member);
	ring = ring_map(group.leader);
	counter_enable(group.leader);
	first = last = next_sample(&leader, group.leader, ring);
	for (int step = 0; step < SAMPLES_FOR_RISES; step++) {
		struct group_sample next = next_sample(&leader, group.leader, ring);

		for (int i = 0; i < MEMBERS; i++)
			rises[i] += next.members[i].count > last.members[i].count;
		last = next;
	}
	require_equal("the members in a group's sample", MEMBERS, last.size);
	require_that(last.time_running <= last.time_enabled &&
			     last.time_running >= first.time_running,
		     "the times in a group's sample", "it has run, for at most its time enabled",
		     str("%" PRIu64 " of %" PRIu64 " ns", last.time_running, last.time_enabled));
	for (int i = 0; i < MEMBERS; i++) {
		const char *who = i ? "the sibling" : "the leader";
		uint64_t final = pinned_read(i ? &member : &leader, group.fds[i]).count;

		require_equal(str("%s's id in a sample", who), counter_id(group.fds[i]),
			      last.members[i].id);
		require_that(rises[i] > SAMPLES_FOR_RISES / 2 &&
				     first.members[i].count < last.members[i].count &&
				     last.members[i].count <= final,
			     str("%s's count in a sample", who),
			     "it rises from sample to sample, towards what read() gives",
			     str("it rose %d times of %d, from %" PRIu64 " to %" PRIu64
				 ", and read() gives %" PRIu64,
				 rises[i], SAMPLES_FOR_RISES, first.members[i].count,
				 last.members[i].count, final));
	}
}

RULE({
	.id = "group-counts",
	.says = "With PERF_SAMPLE_READ, a leader's sample has the present count of each "
		"member of its group.",
	.source = "perf_event_open(2): PERF_SAMPLE_READ",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_output_read_group(), and at the driver's read() in an "
	       "interrupt.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_group_counts,
});
