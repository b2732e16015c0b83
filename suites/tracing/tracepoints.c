// SPDX-License-Identifier: GPL-2.0
/* task:task_rename, which a task can hit at will, with a text of its choice. */
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "engine/changes.h"
#include "probes/counter.h"
#include "probes/ring.h"

FILE_ORDER(1);

#define TIMES 3
#define WANTED "pmucheck-wanted"
#define OTHER "pmucheck-other"

static struct probe renames(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu);
	char id[16];

	if (read_setting("/sys/kernel/tracing/events/task/task_rename/id", id, sizeof(id)))
		rule_skip("tracepoints cannot be listed; mount tracefs on /sys/kernel/tracing, and "
			  "run as root");
	probe.cpu = -1;
	probe.attr.config = parse_decimal(id);
	return probe;
}

/* Twice as often to the other name. */
static uint64_t count_renames(int fd)
{
	counter_reset(fd);
	for (int i = 0; i < 3 * TIMES; i++)
		prctl(PR_SET_NAME, i % 3 ? OTHER : WANTED);
	return counter_read(fd).count;
}

static void check_counts(const struct pmu *pmu)
{
	struct probe probe = renames(pmu);
	int fd = open_control(&probe);

	require_equal("a disabled tracepoint", 0, count_renames(fd));
	counter_enable(fd);
	require_equal("a tracepoint", 3 * TIMES, count_renames(fd));
}

static bool is_tracepoint_pmu(const struct pmu *pmu)
{
	return pmu->driver.fixed_type == PERF_TYPE_TRACEPOINT;
}

RULE({
	.id = "hits",
	.says = "A tracepoint counts each hit while it is enabled, and no other.",
	.source = "perf_event_open(2): PERF_TYPE_TRACEPOINT",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at perf_tp_event().",
	.applies = is_tracepoint_pmu,
	.needs = KERNEL_ACCESS,
	.check = check_counts,
});

static void check_filters(const struct pmu *pmu)
{
	struct probe probe = renames(pmu);
	int fd = open_control(&probe);

	expect_errno("a filter on a field that the tracepoint lacks",
		     ioctl(fd, PERF_EVENT_IOC_SET_FILTER, "nothing == 1"), EINVAL);
	counter_steer(fd, PERF_EVENT_IOC_SET_FILTER, (unsigned long)"newcomm == \"" WANTED "\"");
	counter_enable(fd);
	require_equal("a tracepoint with a filter", TIMES, count_renames(fd));
}

RULE({
	.id = "filters",
	.says = "A tracepoint with a filter counts the hits that match it, and no other.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_SET_FILTER",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Look at perf_tp_filter_match().",
	.applies = is_tracepoint_pmu,
	.needs = KERNEL_ACCESS,
	.check = check_filters,
});

static void check_records(const struct pmu *pmu)
{
	const struct perf_event_header *record;
	struct probe probe = renames(pmu);
	struct sample sample;
	struct ring *ring;
	int fd;

	probe.attr.sample_period = 1;
	probe.attr.sample_type = PERF_SAMPLE_RAW;
	fd = open_control(&probe);
	ring = ring_map(fd);
	counter_enable(fd);
	prctl(PR_SET_NAME, WANTED);
	record = ring_require(ring, PERF_RECORD_SAMPLE, sizeof(*record), "a tracepoint's sample");
	expect_sample(record, &probe.attr, &sample);
	require_that(memmem(record, record->size, WANTED, sizeof(WANTED)), "PERF_SAMPLE_RAW",
		     "the tracepoint's fields, with the task's new name", "the name is not there");
}

RULE({
	.id = "raw-records",
	.says = "A tracepoint's sample holds its fields.",
	.source = "perf_event_open(2): PERF_SAMPLE_RAW",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at the raw record in perf_tp_event() and perf_output_sample().",
	.applies = is_tracepoint_pmu,
	.needs = CPU_WIDE_ACCESS,
	.check = check_records,
});
