// SPDX-License-Identifier: GPL-2.0
/* A child's share of inherited events. */
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probes/await.h"
#include "probes/excuse.h"
#include "workloads/workload.h"

FILE_ORDER(5);

#define TURNS 20
#define ELDERS_FAULTS 25
/* The status of a child that has not ended the rule. */
#define TOOK_TURNS 7

struct read_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t count;
};

/* A child and a grandchild take turns on one CPU, where the kernel lets them swap their events. */
static NORETURN void take_turns(const struct pmu *pmu)
{
	int pipes[2][2];
	bool is_elder;
	char baton = 0;

	if (pipe(pipes[0]) || pipe(pipes[1]))
		rule_skip(OUT_OF_DESCRIPTORS);
	is_elder = fork_or_skip();
	for (int turn = 0; turn < TURNS; turn++) {
		for (int i = 0; i < (is_elder ? ELDERS_FAULTS : 1); i++)
			do_work(pmu);
		if (write(pipes[is_elder][1], &baton, 1) != 1 ||
		    read(pipes[!is_elder][0], &baton, 1) != 1)
			break;
	}
	wait(NULL);
	_exit(TOOK_TURNS);
}

static void check_inherit_stat(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);
	/* It keeps our own events out of the swap. Only inherited ones report at an exit. */
	struct probe bystander = software_beside(&probe, PERF_COUNT_SW_DUMMY);
	struct ring *ring;
	pid_t elder;
	int fd, status = 0;

	open_control(&bystander);
	probe.attr.inherit = probe.attr.inherit_stat = 1;
	fd = open_control(&probe);
	ring = ring_map(fd);
	counter_enable(fd);
	elder = fork_or_skip();
	if (!elder)
		take_turns(pmu);
	waitpid(elder, &status, 0);
	if (!status)
		rule_end();
	for (int exits = 0; exits < 2; exits++) {
		const struct read_record *record =
			ring_require(ring, PERF_RECORD_READ, sizeof(*record),
				     "PERF_RECORD_READ at a child's exit");
		bool is_elder = record->pid == (uint32_t)elder;

		expect_that((record->count >= TURNS * ELDERS_FAULTS) == is_elder &&
				    record->count >= TURNS,
			    "a child's share",
			    str("about %d faults", TURNS * (is_elder ? ELDERS_FAULTS : 1)),
			    str("%" PRIu64, record->count));
	}
}

RULE({
	.id = "inherit-stat",
	.says = "With inherit_stat, a child that exits reports its own count, and none of "
		"its parent's.",
	.source = "perf_event_open(2): inherit_stat",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_event_sync_stat() and sync_child_event().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_inherit_stat,
});
