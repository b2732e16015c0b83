// SPDX-License-Identifier: GPL-2.0
/* The records that let a tool make sense of samples. */
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "probes/task.h"

FILE_ORDER(4);

#define NEW_NAME "renamed"

/* How each of these records begins. */
struct task_record {
	struct perf_event_header header;
	uint32_t pid, second; /* a tid, or for a fork or an exit the parent's pid */
	union {
		char name[16];
		struct {
			uint64_t address, length;
		};
	};
};

struct deeds {
	uint32_t pid, child;
	uint64_t mapping;
};

static bool tells_of(const struct task_record *record, const struct deeds *deeds)
{
	switch (record->header.type) {
	case PERF_RECORD_COMM:
		return record->pid == deeds->pid &&
		       !strncmp(record->name, NEW_NAME, sizeof(NEW_NAME));
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return record->pid == deeds->pid &&
		       deeds->mapping - record->address < record->length &&
		       (record->header.misc & PERF_RECORD_MISC_MMAP_DATA);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return record->pid == deeds->child && record->second == deeds->pid;
	default:
		return record->header.misc & PERF_RECORD_MISC_SWITCH_OUT;
	}
}

static struct deeds do_deeds(const struct pmu *pmu)
{
	void *mapping = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct task child;

	prctl(PR_SET_NAME, NEW_NAME, 0, 0, 0);
	child = start_task(pmu);
	end_task(&child);
	return (struct deeds){ getpid(), child.pid, (uintptr_t)mapping };
}

enum { WANTS_COMM, WANTS_MMAP, WANTS_MMAP2, WANTS_TASK, WANTS_SWITCH, NR_WANTS };

#define RECORD(name, want) { "PERF_RECORD_" #name, PERF_RECORD_##name, WANTS_##want }

static const struct kind {
	const char *name;
	uint32_t type;
	int want;
} kinds[] = {
	RECORD(COMM, COMM), RECORD(MMAP, MMAP), RECORD(MMAP2, MMAP2),
	RECORD(FORK, TASK), RECORD(EXIT, TASK), RECORD(SWITCH, SWITCH),
};

static int open_wanting(struct probe probe, int want)
{
	probe.attr.config = PERF_COUNT_SW_DUMMY;
	probe.attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_IDENTIFIER;
	probe.attr.sample_id_all = probe.attr.inherit = 1;
	probe.attr.comm = want == WANTS_COMM;
	probe.attr.mmap_data = want == WANTS_MMAP || want == WANTS_MMAP2;
	probe.attr.mmap2 = want == WANTS_MMAP2;
	probe.attr.task = want == WANTS_TASK;
	probe.attr.context_switch = want == WANTS_SWITCH;
	return open_with_feature(&probe, want == WANTS_SWITCH ? SWITCH_RECORDS : ALWAYS);
}

static void expect_records(int fd, struct ring *ring, int want, const struct deeds *deeds)
{
	const struct perf_event_header *record;
	bool found[COUNT_OF(kinds)] = { 0 };

	while ((record = ring_next(ring))) {
		uint32_t type = record->type == PERF_RECORD_SWITCH_CPU_WIDE ? PERF_RECORD_SWITCH :
									      record->type;

		require_equal("the identifier that ends a record", counter_id(fd),
			      ((const uint64_t *)record)[record->size / sizeof(uint64_t) - 1]);
		for_each(kind, kinds, COUNT_OF(kinds))
			found[kind - kinds] |=
				type == kind->type && tells_of((const void *)record, deeds);
	}
	for_each(kind, kinds, COUNT_OF(kinds)) {
		if (kind->want == want)
			expect_that(found[kind - kinds], kind->name, "one tells what the task did",
				    "none does");
		/* Whoever follows names or mappings is told of forks and exits too. */
		if (kind->want != want && kind->want != WANTS_TASK && found[kind - kinds])
			rule_breach(kind->name, "it comes only when it is asked for", "it came");
	}
}

static void listen_to_deeds(struct probe probe)
{
	bool is_cpu_wide = probe.pid < 0;
	struct ring *rings[NR_WANTS];
	struct deeds deeds;
	int fds[NR_WANTS];

	for (int want = 0; want < NR_WANTS; want++) {
		fds[want] = open_wanting(probe, want);
		rings[want] = is_cpu_wide ? ring_map(fds[want]) :
					    ring_map_as(fds[want], 1, PROT_READ | PROT_WRITE);
	}
	for_each(fd, fds, NR_WANTS)
		counter_enable(*fd);
	deeds = do_deeds(probe.pmu);
	for_each(fd, fds, NR_WANTS)
		counter_disable(*fd);
	for (int want = 0; want < NR_WANTS; want++) {
		if (is_cpu_wide && ring_head(rings[want]) > rings[want]->size / 2)
			rule_skip("other tasks' records may have crowded ours out; run again");
		expect_records(fds[want], rings[want], want, &deeds);
	}
}

static void check_side_band(const struct pmu *pmu)
{
	listen_to_deeds(working_event(pmu, THAT_COUNTS | AT_WILL));
}

RULE({
	.id = "side-band",
	.says = "A new name, a mapping, a fork, an exit and a context switch each give "
		"their record to the events that ask for it.",
	.source = "perf_event_open(2): comm, mmap, task, context_switch",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at the match function of that kind of record, and at "
	       "account_event().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_side_band,
});

static void check_cpu_side_band(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_COUNTS | AT_WILL);

	probe.pid = -1;
	listen_to_deeds(probe);
}

RULE({
	.id = "cpu-side-band",
	.says = "CPU-wide events get those records too, for any task on their CPU.",
	.source = "kernel/events/core.c: perf_iterate_sb",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at is_sb_event() and perf_iterate_sb_cpu().",
	.applies = is_software_pmu,
	.needs = CPU_WIDE_ACCESS,
	.check = check_cpu_side_band,
});
