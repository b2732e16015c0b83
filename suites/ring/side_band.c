// SPDX-License-Identifier: GPL-2.0
/* The records that let a tool make sense of samples. */
#include "scenario/fixed.h"

FILE_ORDER(4);

#define WITH_ORIGIN "cpu=first sample_id_all sample_type=tid,time,id,stream_id,cpu,identifier "
#define LISTENER(flags) "open 1 dummy task=1 " WITH_ORIGIN flags "; mmap 1 2; "

static const struct deed {
	const char *record, *flags, *steps;
} deeds[] = {
	{ "PERF_RECORD_COMM", "comm", "work 1 1" },
	{ "PERF_RECORD_MMAP", "mmap_data", "map-file 1 as-data" },
	{ "PERF_RECORD_MMAP2", "mmap_data mmap2", "map-file 1 as-data" },
	{ "PERF_RECORD_FORK", "task", "fork 1 2" },
	{ "PERF_RECORD_EXIT", "task", "fork 1 2; exit 2" },
	{ "PERF_RECORD_SWITCH", "context_switch", "work 1 1" },
};

/* Each listens alone, and then beside the others, whose records it must not get. */
static void listen_to_deeds(const struct pmu *pmu, const char *target)
{
	const char *listeners = "", *drains = "";

	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	for (size_t event = 1; event <= COUNT_OF(deeds); event++) {
		const struct deed *deed = &deeds[event - 1];
		const char *listener = str("open %zu dummy %s " WITH_ORIGIN "%s; mmap %zu 4; ",
					   event, target, deed->flags, event);

		require_steps(deed->record, str("%s%s; drain %zu", listener, deed->steps, event));
		listeners = str("%s%s", listeners, listener);
		drains = str("%s; drain %zu", drains, event);
	}
	expect_steps("events that ask for different records",
		     str("%swork 1 1; map-file 1 as-data; fork 1 2; exit 2%s", listeners, drains));
}

static void check_side_band(const struct pmu *pmu)
{
	listen_to_deeds(pmu, "task=1 inherit");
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
	listen_to_deeds(pmu, "");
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

static void check_file_mappings(const struct pmu *pmu)
{
	begin_steps(working_event(pmu, THAT_COUNTS | AT_WILL));
	expect_steps("PERF_RECORD_MMAP2", LISTENER("mmap mmap2") "map-file 1; drain 1");
}

RULE({
	.id = "file-mappings",
	.says = "The record of a mapped file has its place, protection and name, and ends "
		"with the task, event and CPU that it came from.",
	.source = "perf_event_open(2): PERF_RECORD_MMAP2, sample_id_all",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_event_mmap_event() and __perf_event__output_id_sample().",
	.applies = is_software_pmu,
	.needs = LIVE_KERNEL,
	.check = check_file_mappings,
});

static void check_namespaces(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_COUNTS | AT_WILL), asking = control;

	asking.attr.namespaces = 1;
	if (probe_errno(&asking) == EACCES)
		rule_skip("it takes CAP_PERFMON");
	begin_steps(control);
	expect_steps("PERF_RECORD_NAMESPACES", LISTENER("namespaces") "fork 1 2; drain 1");
}

RULE({
	.id = "namespaces",
	.says = "A fork gives a record of the child's namespaces.",
	.source = "perf_event_open(2): PERF_RECORD_NAMESPACES",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_event_namespaces().",
	.applies = is_software_pmu,
	.needs = CPU_WIDE_ACCESS,
	.check = check_namespaces,
});
