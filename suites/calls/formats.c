// SPDX-License-Identifier: GPL-2.0
/* Each read_format gives what it asks for, in order. */
#include <unistd.h>

#include "probes/await.h"

#define MAX_WORDS 16

struct words {
	uint64_t all[MAX_WORDS];
	size_t taken;
	uint64_t format;
};

static uint64_t next_word(struct words *words)
{
	return words->all[words->taken++];
}

static const char *place(const struct words *words, const char *what)
{
	return str("%s, with read_format %#x", what, (unsigned int)words->format);
}

static void expect_times(struct words *words)
{
	uint64_t enabled = UINT64_MAX, running = 1;

	if (words->format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		enabled = next_word(words);
	if (words->format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		running = next_word(words);
	require_within(place(words, "the times"), running, 1, enabled,
		       .expected = "it has run, for at most its time enabled");
}

static void expect_extras(struct words *words, int fd)
{
	if (words->format & PERF_FORMAT_ID)
		require_equal(place(words, "an id"), counter_id(fd), next_word(words));
	if (words->format & PERF_FORMAT_LOST)
		require_equal(place(words, "the lost samples"), 0, next_word(words));
}

static void expect_layout(uint64_t format, int leader, int sibling)
{
	struct words words = { .format = format };
	ssize_t size = read(leader, words.all, sizeof(words.all));
	bool is_group = format & PERF_FORMAT_GROUP;

	if (is_group) {
		require_equal(place(&words, "the number of members"), 2, next_word(&words));
		expect_times(&words);
	}
	require_at_least(place(&words, "the leader's count"), next_word(&words), 1,
			 .expected = "above 0");
	if (!is_group)
		expect_times(&words);
	expect_extras(&words, leader);
	if (is_group) {
		require_equal(place(&words, "the sibling's count"), counter_read(sibling).count,
			      next_word(&words));
		expect_extras(&words, sibling);
	}
	require_equal(place(&words, "the bytes read"), words.taken * sizeof(uint64_t), size);
	expect_errno(place(&words, "a buffer one byte short"), read(leader, words.all, size - 1),
		     ENOSPC);
}

static void check_read_formats(const struct pmu *pmu)
{
	struct probe leader = working_event(pmu, THAT_COUNTS | AT_WILL), member = leader;

	need_two_counters(&leader);
	keep_pmu_set_up(pmu);
	for (uint64_t format = 0; format < 2 * PERF_FORMAT_LOST; format++) {
		struct group group;
		int sibling;

		leader.attr.read_format = format;
		if (format == PERF_FORMAT_LOST && probe_errno(&leader) &&
		    release_excuses(pmu, LOST_COUNTS))
			return;
		group = open_group(&leader, STOPPED_LEADER, 1);
		sibling = require_member(&group, &member);
		counter_enable(group.leader);
		require_counting(&leader, group.leader, "a group's leader");
		require_that(runs_within(sibling, TIMEOUT_SAMPLE), "a group's member", "it runs",
			     "it does not");
		counter_disable(group.leader);
		expect_layout(format, group.leader, sibling);
		close_group(&group);
	}
}

RULE({
	.id = "read-formats",
	.says = "Each combination of read_format gives its fields in order, for an event "
		"and for a group.",
	.source = "perf_event_open(2): reading results",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_read_one(), perf_read_group() and the sizes that they "
	       "assume.",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_read_formats,
});
