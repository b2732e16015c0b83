// SPDX-License-Identifier: GPL-2.0
#include "tracer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/access.h"
#include "probes/affinity.h"

#define LEAST_AREA (64 << 10)
#define LEAST_PAGES 8
/* In instructions, where the PMU samples. The driver may raise it. */
#define INTERVAL 1024
#define BYTES_TO_MEASURE 2048

struct aux_record {
	struct perf_event_header header;
	uint64_t offset, size, flags;
};

bool is_tracer(const struct pmu *pmu)
{
	return trace_format_of(pmu->name);
}

struct probe trace_event(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu);
	struct cpuset cpus = cpus_to_visit(pmu);

	if (trace_format_of(pmu->name)->shows_kernel_entries)
		need_access(ACCESS_KERNEL);
	probe.pid = 0;
	probe.cpu = cpuset_first(&cpus);
	pin_to_cpu(probe.cpu);
	probe.attr.exclude_kernel = probe.attr.exclude_hv = 1;
	probe.attr.sample_period = has_quirk(pmu, NEEDS_SAMPLING) ? INTERVAL : 1;
	if (probe_errno(&probe) == EBUSY)
		rule_skip(
			"another user has the tracer, or a recorder of branches that excludes it");
	return probe;
}

size_t area_size(void)
{
	size_t least = LEAST_PAGES * sysconf(_SC_PAGESIZE);

	return least > LEAST_AREA ? least : LEAST_AREA;
}

struct tracer *open_tracer(const struct probe *probe, enum aux_mode mode)
{
	struct tracer *tracer = rule_alloc(sizeof(*tracer));
	struct perf_event_mmap_page *page;

	*tracer = (struct tracer){ *probe, trace_format_of(probe->pmu->name), open_control(probe),
				   .size = area_size() };
	tracer->ring = ring_map(tracer->fd);
	page = tracer->ring->page;
	page->aux_offset = sysconf(_SC_PAGESIZE) + tracer->ring->size;
	page->aux_size = tracer->size;
	tracer->area =
		mmap(NULL, tracer->size, mode == OVERWRITES ? PROT_READ : PROT_READ | PROT_WRITE,
		     MAP_SHARED, tracer->fd, (off_t)page->aux_offset);
	if (tracer->area != MAP_FAILED)
		return tracer;
	need_locked_memory(errno);
	if (errno == ENOMEM)
		rule_skip("there is no contiguous memory for an AUX area");
	require_call("mmap()", 0, errno, .expected = "an AUX area");
	rule_end();
}

void close_tracer(struct tracer *tracer)
{
	munmap((void *)tracer->area, tracer->size);
	ring_unmap(tracer->ring);
	probe_close(tracer->fd);
	free(tracer->taken);
	rule_progress();
}

void take_step(struct tracer *tracer, enum spot spot)
{
	visit(spot, VISITS_IN_A_STEP);
	tracer->visits[spot] += VISITS_IN_A_STEP;
}

void take_steps(struct tracer *tracer, enum spot spot, unsigned long steps)
{
	while (steps--)
		take_step(tracer, spot);
}

/* A driver may skip padding between two records. */
static void take_record(struct tracer *tracer, const struct aux_record *record)
{
	const struct perf_event_mmap_page *page = tracer->ring->page;
	size_t start = record->offset % tracer->size;
	size_t first = record->size < tracer->size - start ? record->size : tracer->size - start;

	require_that(record->offset >= tracer->end && record->size <= tracer->size &&
			     record->offset + record->size <= page->aux_tail + tracer->size,
		     "an AUX record", "it follows the last, and lies in the room that was free",
		     str("%" PRIu64 " bytes at %" PRIu64 ", after one that ended at %" PRIu64
			 ", with the tail at %" PRIu64,
			 record->size, record->offset, tracer->end, (uint64_t)page->aux_tail));
	tracer->taken = allocated(realloc(tracer->taken, tracer->nr_taken + record->size + 1));
	memcpy(mempcpy(tracer->taken + tracer->nr_taken, tracer->area + start, first), tracer->area,
	       record->size - first);
	tracer->nr_taken += record->size;
	tracer->end = record->offset + record->size;
	tracer->was_truncated |= record->flags & PERF_AUX_FLAG_TRUNCATED;
	tracer->seen.has_gaps |= record->flags & PERF_AUX_FLAG_PARTIAL;
}

size_t take_records(struct tracer *tracer)
{
	const struct perf_event_header *record;

	while ((record = ring_next(tracer->ring))) {
		if (record->type == PERF_RECORD_AUX && record->size >= sizeof(struct aux_record))
			take_record(tracer, (const void *)record);
		if (record->type == PERF_RECORD_ITRACE_START)
			tracer->has_started = *(const pid_t *)(record + 1) == getpid();
	}
	return tracer->nr_taken;
}

uint64_t aux_head(const struct tracer *tracer)
{
	return *(volatile __u64 *)&tracer->ring->page->aux_head;
}

void give_room(struct tracer *tracer)
{
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	*(volatile __u64 *)&tracer->ring->page->aux_tail = aux_head(tracer);
}

void decode_taken(struct tracer *tracer, const char *what)
{
	size_t size = take_records(tracer);
	size_t whole = tracer->format->decode(tracer->taken, size, tracer->is_rough, &tracer->seen);
	size_t may_be_cut = tracer->was_truncated || tracer->is_rough ? LONGEST_TRACE_PACKET : 0;

	require_that(size - whole <= may_be_cut || tracer->seen.has_gaps, what, "whole packets",
		     str("byte %zu of %zu is %#x, which begins none", whole, size,
			 tracer->taken[whole]));
	tracer->is_rough = tracer->was_truncated;
	tracer->was_truncated = false;
	tracer->nr_taken = 0;
}

/* A stop makes the driver say how far it has come. */
unsigned long measure_steps(const struct pmu *pmu, size_t bytes)
{
	struct probe probe = trace_event(pmu);
	struct tracer *tracer = open_tracer(&probe, KEEPS_ALL);
	unsigned long steps = 0;
	size_t taken = 0;

	for (unsigned long more = 1; taken < BYTES_TO_MEASURE && more < MAX_STEPS_FOR_TRACE;
	     more *= 2) {
		counter_enable(tracer->fd);
		take_steps(tracer, FIRST_SPOT, more);
		counter_disable(tracer->fd);
		steps += more;
		taken = take_records(tracer);
	}
	close_tracer(tracer);
	return taken < BYTES_TO_MEASURE ? 0 : steps * bytes / taken + 1;
}

unsigned long steps_for(const struct pmu *pmu, size_t bytes)
{
	unsigned long steps = measure_steps(pmu, bytes);

	if (!steps)
		rule_blame("aux.traces", pmu, "next to nothing is traced");
	return steps;
}

void expect_visits(const struct tracer *tracer, enum spot spot, const char *what)
{
	uint64_t made = tracer->visits[spot], slack = made / TRACED_CALLS_PART;
	bool is_exact = tracer->format->has_every_call && !tracer->seen.has_gaps;

	expect_within(what, tracer->seen.of_spots[spot], is_exact ? made - slack : 1,
		      is_exact ? made + slack : UINT64_MAX,
		      .expected =
			      is_exact ? "each call that the workload made" : "the workload's code",
		      .seen = str("%" PRIu64 " sightings in %" PRIu64 " calls",
				  tracer->seen.of_spots[spot], made));
}
