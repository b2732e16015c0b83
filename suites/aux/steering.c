// SPDX-License-Identifier: GPL-2.0
/* What decides which code is traced, and where the trace goes: filters, and other events. */
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/ioctl.h>

#include "engine/changes.h"
#include "engine/sample_rate.h"
#include "tracer.h"
#include "workloads/workload.h"

#define SAMPLED_BYTES 8192
#define HECTIC_PERIOD_NS 100000
#define CALM_PERIOD_NS 1000000000000

/* The bits of aux_action, which follows aux_sample_size, and which our headers may lack. */
enum action { STARTS_PAUSED = 1, PAUSES = 2, RESUMES = 4 };

static void set_action(struct probe *probe, uint32_t action)
{
	size_t place = offsetof(struct perf_event_attr, aux_sample_size) + sizeof(uint32_t);

	memcpy((char *)&probe->attr + place, &action, sizeof(action));
}

static int find_offset(struct dl_phdr_info *program, size_t size, void *address)
{
	uintptr_t *place = address;

	(void)size;
	for_each(segment, program->dlpi_phdr, program->dlpi_phnum) {
		uintptr_t start = program->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_LOAD && *place - start < segment->p_filesz) {
			*place += segment->p_offset - start;
			break;
		}
	}
	return 1;
}

static void check_filters(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, area_size() / 16);
	struct probe probe = trace_event(pmu);
	struct tracer *tracer = open_tracer(&probe, KEEPS_ALL);
	uintptr_t offset = spot_start(SECOND_SPOT);
	int returned;

	dl_iterate_phdr(find_offset, &offset);
	returned = ioctl(
		tracer->fd, PERF_EVENT_IOC_SET_FILTER,
		str("filter %#" PRIxPTR "/%#zx@/proc/self/exe", offset, spot_size(SECOND_SPOT)));
	if (returned && errno == ENOENT)
		rule_skip("a filter names our program by /proc, which is not mounted");
	end_unless(expect_errno("a filter for one function", returned, 0));
	counter_enable(tracer->fd);
	take_steps(tracer, FIRST_SPOT, steps);
	take_steps(tracer, SECOND_SPOT, steps);
	counter_disable(tracer->fd);
	decode_taken(tracer, "a filtered trace");
	expect_visits(tracer, SECOND_SPOT, "the function that a filter names");
	expect_equal("a function that it does not name", 0, tracer->seen.of_spots[FIRST_SPOT]);
}

static bool has_filters(const struct pmu *pmu)
{
	return is_tracer(pmu) && parse_decimal(pmu_file(pmu, "nr_addr_filters")) > 0;
}

AUX_RULE(.id = "filters", .check = check_filters, .applies = has_filters,
	 .says = "With an address filter, the trace has that function's calls and no other's.",
	 .source = "tools/perf/Documentation/perf-record.txt: --filter",
	 .fix = "Check the range that addr_filters_sync() gives the hardware.");

static struct probe fault_sampler(const struct tracer *tracer)
{
	struct probe member = software_beside(&tracer->probe, PERF_COUNT_SW_PAGE_FAULTS);

	member.group = tracer->fd;
	member.attr.disabled = 0;
	member.attr.sample_period = 1;
	return member;
}

static int join_or_skip(const struct probe *member, const char *ability)
{
	int fd = probe_open(member);

	if (fd == -EINVAL || fd == -EOPNOTSUPP)
		rule_skip("this PMU or this kernel cannot %s", ability);
	return fd < 0 ? open_control(member) : fd;
}

/* Returns false if a stray page fault has acted too. */
static bool try_action(const struct pmu *pmu, enum action action, unsigned long steps)
{
	enum spot traced = action == PAUSES ? FIRST_SPOT : SECOND_SPOT;
	const char *what = action == PAUSES ? "a pause" : "a resumption";
	struct probe probe = trace_event(pmu), member;
	struct tracer *tracer;
	bool is_clean;
	int fd;

	set_action(&probe, STARTS_PAUSED);
	probe_close(join_or_skip(&probe, "pause a trace"));
	set_action(&probe, action == RESUMES ? STARTS_PAUSED : 0);
	tracer = open_tracer(&probe, KEEPS_ALL);
	member = fault_sampler(tracer);
	set_action(&member, action);
	fd = open_control(&member);
	counter_enable(tracer->fd);
	take_steps(tracer, FIRST_SPOT, steps);
	fault_once();
	take_steps(tracer, SECOND_SPOT, steps);
	counter_disable(tracer->fd);
	is_clean = counter_read(fd).count == 1;
	if (is_clean) {
		decode_taken(tracer, str("a trace with %s", what));
		expect_visits(tracer, traced, str("the traced side of %s", what));
		expect_equal(str("the other side of %s", what), 0, tracer->seen.of_spots[!traced]);
	}
	probe_close(fd);
	close_tracer(tracer);
	return is_clean;
}

static void check_pauses(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, area_size() / 16);

	for (enum action action = PAUSES; action <= RESUMES; action *= 2) {
		int attempts = ATTEMPTS_WITHOUT_STRAY_FAULT;

		while (!try_action(pmu, action, steps))
			if (!--attempts)
				rule_skip("other page faults come between the workload's own");
	}
}

AUX_RULE(.id = "pauses", .check = check_pauses, .applies = is_tracer,
	 .says = "Where a trace can be paused, a member's overflow pauses or resumes it there and "
		 "then.",
	 .source = "include/uapi/linux/perf_event.h: aux_pause, aux_resume",
	 .fix = "Honour PERF_EF_PAUSE and PERF_EF_RESUME, and hw.aux_paused in start().");

static void check_samples(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, SAMPLED_BYTES);
	struct probe probe = trace_event(pmu), member;
	struct tracer *tracer = open_tracer(&probe, OVERWRITES);
	struct sightings seen = { 0 };
	struct sample sample;
	struct ring *ring;
	uintptr_t fault = (uintptr_t)fault_once();

	member = fault_sampler(tracer);
	member.attr.sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_AUX;
	member.attr.aux_sample_size = SAMPLED_BYTES;
	ring = ring_map(join_or_skip(&member, "put a trace into a sample"));
	counter_enable(tracer->fd);
	take_steps(tracer, FIRST_SPOT, steps);
	take_steps(tracer, SECOND_SPOT, 2 * steps);
	ring_drain(ring);
	fault_once();
	counter_disable(tracer->fd);
	do
		require_that(ring_next_sample(ring, &member.attr, &sample),
			     "an event with PERF_SAMPLE_AUX", "a sample", "none comes");
	while (sample.address != fault);
	require_within("a sample's trace", sample.aux_size, 1, SAMPLED_BYTES,
		       .expected = "at most aux_sample_size bytes, and some");
	tracer->format->decode(sample.aux, sample.aux_size, true, &seen);
	expect_that(seen.of_spots[SECOND_SPOT] && !seen.of_spots[FIRST_SPOT], "a sample's trace",
		    "the code that ran just before it, and no older",
		    str("%" PRIu64 " calls of that, and %" PRIu64 " older",
			seen.of_spots[SECOND_SPOT], seen.of_spots[FIRST_SPOT]));
}

AUX_RULE(.id = "samples", .check = check_samples, .applies = is_tracer,
	 .says = "Where a sample can hold a trace, that is of the code that ran just before it.",
	 .source = "include/uapi/linux/perf_event.h: PERF_SAMPLE_AUX",
	 .fix = "In snapshot_aux(), copy the bytes that end where the hardware is.");

/* From Linux 6.16, the whole group is then stopped and started, with no del() or add(). */
static void check_throttling(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, area_size() / 16);
	struct probe probe = trace_event(pmu),
		     clock = software_beside(&probe, PERF_COUNT_SW_CPU_CLOCK);
	struct tracer *tracer = open_tracer(&probe, KEEPS_ALL);
	struct wait wait = { .timeout = TIMEOUT_IDLE_THROTTLING };
	uint64_t calm = CALM_PERIOD_NS;
	struct ring *ring;

	if (change_setting(MAX_SAMPLE_RATE, "1"))
		rule_skip("kernel.perf_event_max_sample_rate cannot be lowered");
	clock.group = tracer->fd;
	clock.attr.disabled = clock.attr.exclude_kernel = 0;
	clock.attr.sample_period = HECTIC_PERIOD_NS;
	ring = ring_map(open_control(&clock));
	counter_enable(tracer->fd);
	take_steps(tracer, FIRST_SPOT, steps);
	/* A loop of the workload's would fill the area for BTS. */
	while (!ring->was_throttled && !tracer->ring->was_throttled && wait_step(&wait)) {
		ring_drain(ring);
		take_records(tracer);
	}
	counter_set_period(ring->fd, calm);
	take_steps(tracer, SECOND_SPOT, steps);
	counter_disable(tracer->fd);
	if (!ring->was_throttled && !tracer->ring->was_throttled)
		rule_skip("the clock beside the trace was never throttled");
	decode_taken(tracer, "a trace whose group was throttled");
	expect_at_least("a trace whose group was throttled", tracer->seen.of_spots[SECOND_SPOT], 1,
			.expected = "it goes on");
}

RULE({
	.id = "throttling",
	.says = "A trace goes on after another member of its group has been throttled.",
	.source = "kernel/events/core.c: perf_event_throttle_group",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "After a stop() without PERF_EF_UPDATE, go on with the handle that is still open.",
	.applies = is_tracer,
	.needs = REAL_HARDWARE | KERNEL_ACCESS | DISRUPTIVE,
	.may_damage = true,
	.check = check_throttling,
});
