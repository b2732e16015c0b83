// SPDX-License-Identifier: GPL-2.0
/* Each field of a sample, alone and among the rest. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probes/await.h"
#include "workloads/workload.h"

FILE_ORDER(3);

#define STACK_BYTES 64
#define FIELD(name, ...) { #name, PERF_SAMPLE_##name, __VA_ARGS__ }

/* The regs suite has the registers. */
static const struct sample_field {
	const char *name;
	uint64_t bit;
	enum feature feature;
	bool is_optional; /* it takes a privilege, an option or an architecture */
} fields[] = {
	FIELD(IDENTIFIER, ALWAYS, false),
	FIELD(IP, ALWAYS, false),
	FIELD(TID, ALWAYS, false),
	FIELD(TIME, ALWAYS, false),
	FIELD(ADDR, ALWAYS, false),
	FIELD(ID, ALWAYS, false),
	FIELD(STREAM_ID, ALWAYS, false),
	FIELD(CPU, ALWAYS, false),
	FIELD(PERIOD, ALWAYS, false),
	FIELD(READ, ALWAYS, false),
	FIELD(CALLCHAIN, ALWAYS, false),
	FIELD(RAW, ALWAYS, false),
	FIELD(STACK_USER, ALWAYS, true),
	FIELD(WEIGHT, ALWAYS, false),
	FIELD(DATA_SRC, ALWAYS, false),
	FIELD(TRANSACTION, ALWAYS, false),
	FIELD(PHYS_ADDR, ALWAYS, true),
	FIELD(CGROUP, ALWAYS, true),
	FIELD(DATA_PAGE_SIZE, PAGE_SIZE_SAMPLES, false),
	FIELD(CODE_PAGE_SIZE, PAGE_SIZE_SAMPLES, false),
	FIELD(WEIGHT_STRUCT, ALWAYS, true),
};

static void expect_value(uint64_t type, uint64_t bit, const char *name, uint64_t expected,
			 uint64_t seen)
{
	if (type & bit)
		require_equal(str("a sample's %s", name), expected, seen);
}

static void expect_page_size(const char *name, uint64_t size)
{
	require_that(size % sysconf(_SC_PAGESIZE) == 0, str("a sample's %s", name),
		     "whole pages, or 0", str("%" PRIu64, size));
}

static void expect_values(const struct probe *probe, int fd, const struct sample *sample)
{
	uint64_t type = probe->attr.sample_type, id = counter_id(fd);

	expect_value(type, PERF_SAMPLE_IDENTIFIER, "identifier", id, sample->identifier);
	expect_value(type, PERF_SAMPLE_ID, "id", id, sample->id);
	expect_value(type, PERF_SAMPLE_STREAM_ID, "stream id", id, sample->stream_id);
	expect_value(type, PERF_SAMPLE_TID, "pid", getpid(), sample->pid);
	expect_value(type, PERF_SAMPLE_CPU, "CPU", probe->cpu, sample->cpu);
	expect_value(type, PERF_SAMPLE_PERIOD, "period", probe->attr.sample_period, sample->period);
	expect_value(type, PERF_SAMPLE_STACK_USER, "stack size", STACK_BYTES, sample->stack_size);
	expect_page_size("data page size", sample->data_page_size);
	expect_page_size("code page size", sample->code_page_size);
	if ((type & PERF_SAMPLE_CALLCHAIN) && sample->chain_length)
		require_at_least("a sample's call chain", sample->chain_start, PERF_CONTEXT_MAX,
				 .expected = "it begins with a context",
				 .seen = str("%#" PRIx64, sample->chain_start));
}

/* Our own first touches of a page fault too. */
static void await_our_fault(const struct probe *probe, int fd, struct ring *ring,
			    struct sample *sample)
{
	uint64_t address = (uintptr_t)fault_once();

	for (int strays = 0; sample->address != address && strays < MAX_STRAY_SAMPLES; strays++)
		require_sample(probe, fd, ring, sample, "an event with PERF_SAMPLE_ADDR");
	require_equal("a sample's address", address, sample->address);
}

static void try_fields(struct probe probe, uint64_t type, const char *offender)
{
	struct sample sample;
	struct ring *ring;
	int fd;

	probe.attr.sample_type = type;
	fd = open_control(&probe);
	ring = ring_map_as(fd, 2, PROT_READ | PROT_WRITE);
	counter_enable(fd);
	require_sample(&probe, fd, ring, &sample, offender);
	if (is_software_pmu(probe.pmu) && (type & PERF_SAMPLE_ADDR))
		await_our_fault(&probe, fd, ring, &sample);
	expect_values(&probe, fd, &sample);
	ring_unmap(ring);
	probe_close(fd);
}

static void check_sample_fields(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL);
	uint64_t all = 0;

	keep_pmu_set_up(pmu);
	probe.attr.sample_stack_user = STACK_BYTES;
	probe.attr.exclude_callchain_kernel = probe.attr.exclude_kernel;
	for_each(field, fields, COUNT_OF(fields)) {
		int error;

		/* With this, POWER drops the samples that are not of a load or a store. */
		if (field->bit == PERF_SAMPLE_DATA_SRC && is_core_pmu(pmu))
			continue;
		probe.attr.sample_type = field->bit;
		error = probe_errno(&probe);
		/* A driver may refuse what its hardware cannot tell. */
		if (error && (field->is_optional || is_core_pmu(pmu) ||
			      release_excuses(pmu, field->feature))) {
			rule_note("not checked: PERF_SAMPLE_%s, which is %s", field->name,
				  outcome_text(error));
			continue;
		}
		try_fields(probe, field->bit, str("an event with PERF_SAMPLE_%s", field->name));
		all |= field->bit;
	}
	/* The two kinds of weight share one place. */
	try_fields(probe, all & ~(uint64_t)PERF_SAMPLE_WEIGHT_STRUCT, "an event with every field");
	rule_measure("fields", __builtin_popcountll(all));
}

RULE({
	.id = "sample-fields",
	.says = "Each field of a sample has its documented size, place and value, alone "
		"and among all the others.",
	.source = "perf_event_open(2): PERF_RECORD_SAMPLE",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Keep perf_prepare_sample() and perf_output_sample() in step.",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_sample_fields,
});
