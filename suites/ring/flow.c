// SPDX-License-Identifier: GPL-2.0
/* What becomes of records when a ring wraps, fills, pauses or is shared. */
#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probes/await.h"

FILE_ORDER(2);

#define PAGES 2
#define LAPS 3

struct flow {
	struct probe probe;
	int fd;
	struct ring *ring;
	size_t record_size;
};

/* Samples so large that seven fill the ring, and each with its count. */
static struct flow start_flow(const struct pmu *pmu, int protection, bool backward)
{
	struct flow flow = { .probe = working_event(pmu, THAT_SAMPLES | AT_WILL) };
	struct perf_event_attr *attr = &flow.probe.attr;

	attr->sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_STACK_USER;
	attr->sample_stack_user = sysconf(_SC_PAGESIZE) / 4;
	attr->write_backward = backward;
	if (probe_errno(&flow.probe) == ENOSYS)
		rule_skip("this architecture cannot sample the user's stack");
	/* A header, a count with two times, and the stack between two sizes. */
	flow.record_size = attr->sample_stack_user + 6 * sizeof(uint64_t);
	flow.fd = open_with_feature(&flow.probe, backward ? BACKWARD_RINGS : ALWAYS);
	flow.ring = ring_map_as(flow.fd, PAGES, protection);
	counter_enable(flow.fd);
	return flow;
}

static void end_flow(const struct flow *flow)
{
	ring_unmap(flow->ring);
	probe_close(flow->fd);
}

static void expect_next(const struct flow *flow, uint64_t earlier, uint64_t later,
			const char *offender)
{
	bool is_exact = is_software_pmu(flow->probe.pmu);

	require_that(is_exact ? later == earlier + 1 : later > earlier, offender,
		     is_exact ? "each sample counts one more than the last" :
				"each sample counts more than the last",
		     str("%" PRIu64 " follows %" PRIu64, later, earlier));
}

/* A backward ring counts down from 0, in a word that may have only 32 bits. */
static uint32_t bytes_written(const struct flow *flow)
{
	return flow->probe.attr.write_backward ? -ring_head(flow->ring) : ring_head(flow->ring);
}

static void await_head(const struct flow *flow, uint64_t bytes, const char *offender)
{
	wait_until(bytes_written(flow) >= bytes, TIMEOUT_SAMPLE, .probe = &flow->probe);
	pinned_read(&flow->probe, flow->fd);
	require_at_least(offender, bytes_written(flow), bytes,
			 .expected = str("%" PRIu64 " bytes are written", bytes),
			 .seen = str("only %" PRIu32 " are", bytes_written(flow)));
}

/* A record whose end is misplaced may still look sound, but it spoils an older one. */
static void require_sample_in_place(const struct flow *flow, struct sample *sample, char *copy)
{
	const struct ring *ring = flow->ring;
	uint64_t old_head = ring_head(ring);
	size_t changed = 0;

	memcpy(copy, ring->data, ring->size);
	counter_enable(flow->fd);
	require_sample(&flow->probe, flow->fd, flow->ring, sample, "a ring that is being read");
	counter_disable(flow->fd);
	for (uint64_t at = ring_head(ring); at < old_head + ring->size; at++)
		changed += copy[at % ring->size] != ring->data[at % ring->size];
	require_equal("a ring that wraps", 0, changed,
		      .expected = "nothing is written outside a new record",
		      .seen = str("%zu bytes are", changed));
}

/* One at a time, so that the ring is never full. */
static void check_wraps(const struct pmu *pmu)
{
	struct flow flow = start_flow(pmu, PROT_READ | PROT_WRITE, false);
	char *copy = rule_alloc(flow.ring->size);
	struct sample sample;
	uint64_t last = 0;

	counter_disable(flow.fd);
	while (flow.ring->position < LAPS * flow.ring->size) {
		require_sample_in_place(&flow, &sample, copy);
		require_that(sample.reading.count > last && sample.stack_used <= sample.stack_size,
			     "a ring that wraps", "whole samples, in order",
			     str("a count of %" PRIu64 " follows %" PRIu64 ", with %" PRIu64
				 " bytes of stack",
				 sample.reading.count, last, sample.stack_used));
		last = sample.reading.count;
	}
}

RULE({
	.id = "wraps",
	.says = "Samples stay whole and in order as the ring wraps.",
	.source = "perf_event_open(2): MMAP layout",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_output_begin() and perf_output_copy().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_wraps,
});

/* Overfills a ring. Returns whether the loss was reported. */
static bool reports_loss(const struct pmu *pmu, int steps)
{
	struct flow flow = start_flow(pmu, PROT_READ | PROT_WRITE, false);
	const struct perf_event_header *record;
	struct sample sample = { 0 };
	uint64_t last = 0, lost = 0, full;

	await_head(&flow, flow.ring->size - flow.record_size, "a ring that is not read");
	while (steps--)
		do_work(pmu);
	counter_disable(flow.fd);
	full = ring_head(flow.ring);
	end_unless(expect_at_most("a full ring", full, flow.ring->size - 1,
				  .expected = "nothing unread is overwritten",
				  .seen = str("the head is at %" PRIu64, full)));
	while (ring_next_sample(flow.ring, &flow.probe.attr, &sample)) {
		expect_next(&flow, last, sample.reading.count, "a full ring");
		last = sample.reading.count;
	}
	counter_enable(flow.fd);
	await_head(&flow, full + flow.record_size, "a ring that has been emptied");
	counter_disable(flow.fd);
	while ((record = ring_next(flow.ring)) && record->type != PERF_RECORD_SAMPLE) {
		const uint64_t *words = (const uint64_t *)record;

		if (record->type == PERF_RECORD_LOST) {
			require_equal("the id of PERF_RECORD_LOST", counter_id(flow.fd), words[1]);
			lost += words[2];
		}
	}
	if (record && lost && is_software_pmu(pmu)) {
		expect_sample(record, &flow.probe.attr, &sample);
		require_equal("the number of lost samples", sample.reading.count - last - 1, lost);
	}
	end_flow(&flow);
	return lost;
}

static void check_lost_records(const struct pmu *pmu)
{
	bool reported = false;

	for (int attempt = 0; attempt < ATTEMPTS_AT_LOSS && !reported; attempt++)
		reported = reports_loss(pmu, 2 * TIMEOUT_STILL.steps << attempt);
	require_that(reported, "a ring that was full",
		     "PERF_RECORD_LOST comes before the next sample", "it does not");
}

RULE({
	.id = "lost-records",
	.says = "A full ring keeps what is unread, and then says how many samples it "
		"lost.",
	.source = "perf_event_open(2): PERF_RECORD_LOST",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at the count of lost records in perf_output_begin().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_lost_records,
});

static void check_overwrites(const struct pmu *pmu)
{
	struct flow flow = start_flow(pmu, PROT_READ, false);
	uint64_t later = 0, walked = 0;
	struct sample sample;

	await_head(&flow, 2 * flow.ring->size, "a ring that is mapped read-only");
	end_flow(&flow);
	/* Only a backward ring can be read from its head. */
	flow = start_flow(pmu, PROT_READ, true);
	await_head(&flow, 2 * flow.ring->size, "a backward ring");
	counter_disable(flow.fd);
	while (walked + flow.record_size <= flow.ring->size) {
		const struct perf_event_header *record = ring_record_at(
			flow.ring, ring_head(flow.ring) + walked, flow.ring->size - walked);

		walked += record->size;
		if (record->type != PERF_RECORD_SAMPLE)
			continue;
		expect_sample(record, &flow.probe.attr, &sample);
		if (later)
			expect_next(&flow, sample.reading.count, later, "a backward ring");
		later = sample.reading.count;
	}
}

RULE({
	.id = "overwrites",
	.says = "A read-only ring is overwritten, and a backward one has its newest "
		"samples at the head.",
	.source = "perf_event_open(2): write_backward",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at rb->overwrite, and at the direction in perf_output_begin().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_overwrites,
});

static void check_pauses(const struct pmu *pmu)
{
	struct flow flow = start_flow(pmu, PROT_READ, false);
	uint64_t head;

	await_head(&flow, 1, "a ring");
	if (ioctl(flow.fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 1))
		need_feature(pmu, BACKWARD_RINGS);
	head = ring_head(flow.ring);
	for (int i = 0; i < TIMEOUT_STILL.steps; i++)
		require_counting(&flow.probe, flow.fd, "an event whose ring is paused");
	require_equal("the head of a paused ring", head, ring_head(flow.ring));
	counter_steer(flow.fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 0);
	await_head(&flow, head + 1, "a ring that is resumed");
}

RULE({
	.id = "pauses",
	.says = "A paused ring gets no records until it is resumed, while its event "
		"counts on.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_PAUSE_OUTPUT",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Test rb->paused in perf_output_begin().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_pauses,
});

static void check_redirects(const struct pmu *pmu)
{
	struct probe probe = working_event(pmu, THAT_SAMPLES | AT_WILL), anywhere;
	struct sample sample;
	struct ring *ring;
	int mapped, redirected;

	probe.attr.sample_type = PERF_SAMPLE_IDENTIFIER;
	anywhere = probe;
	anywhere.cpu = -1;
	mapped = open_control(&probe);
	redirected = open_control(&probe);
	ring = ring_map(mapped);
	expect_errno("a ring of another CPU",
		     ioctl(open_control(&anywhere), PERF_EVENT_IOC_SET_OUTPUT, mapped), EINVAL);
	counter_steer(redirected, PERF_EVENT_IOC_SET_OUTPUT, mapped);
	counter_enable(redirected);
	require_sample(&probe, redirected, ring, &sample, "another event's ring");
	require_equal("a redirected sample's identifier", counter_id(redirected),
		      sample.identifier);
	counter_steer(redirected, PERF_EVENT_IOC_SET_OUTPUT, -1);
	ring_drain(ring);
	for (int i = 0; i < TIMEOUT_STILL.steps; i++)
		require_counting(&probe, redirected, "an event with no ring");
	require_equal("samples after the redirection has ended", 0, ring_drain(ring));
}

RULE({
	.id = "redirects",
	.says = "An event's samples go to another's ring on the same CPU, under its own "
		"identifier, until that is undone.",
	.source = "perf_event_open(2): PERF_EVENT_IOC_SET_OUTPUT",
	.oracle = BY_ABI,
	.breach = WRONG_RECORD,
	.fix = "Look at perf_event_set_output().",
	.applies = samples_our_work,
	.needs = LIVE_KERNEL,
	.check = check_redirects,
});
