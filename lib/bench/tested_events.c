// SPDX-License-Identifier: GPL-2.0
#include "tested_events.h"

#include <inttypes.h>
#include <string.h>

#include "discover.h"
#include "engine/trace.h"
#include "probes/affinity.h"
#include "probes/control.h"

const char *event_text(const struct probe *probe)
{
	const struct perf_event_attr *attr = &probe->attr;

	return str("{config=0x%" PRIx64 "%s%s}", (uint64_t)attr->config,
		   attr->config1 ? str(", config1=0x%" PRIx64, (uint64_t)attr->config1) : "",
		   attr->config2 ? str(", config2=0x%" PRIx64, (uint64_t)attr->config2) : "");
}

int try_to_run(const struct probe *probe)
{
	struct probe pinned = *probe;
	int fd;

	pinned.attr.pinned = 1;
	fd = probe_open(&pinned);
	if (fd < 0)
		return -1;
	counter_enable(fd);
	if (is_scheduled(fd))
		return fd;
	probe_close(fd);
	return -1;
}

static void add_candidate(struct tested_events *tested, const char *terms)
{
	struct probe probe = tested->control;
	const char *parameters = probe.pmu->driver.parameters;
	struct encoding encoding = { 0 };

	if (!encode_terms(probe.pmu, terms, &encoding) ||
	    (encoding.has_parameters &&
	     !(parameters && encode_terms(probe.pmu, parameters, &encoding))))
		return;
	probe_set_encoding(&probe, &encoding);
	for_each(earlier, tested->candidates, tested->nr_candidates)
		if (!memcmp(&earlier->newer, &probe.newer, sizeof(probe.newer)))
			return;
	*APPEND(tested->candidates, tested->nr_candidates) = probe;
}

/* Returns how many of the first are worth copying, to fill the counters that are left. */
static size_t list_candidates(struct tested_events *tested)
{
	const struct pmu *pmu = tested->control.pmu;
	size_t worth_copying;

	/* Code 0 may be how a counter is stopped. */
	for (uint64_t code = pmu->driver.code_limit; code-- > 1;)
		add_candidate(tested, str("config=%" PRIu64, code));
	if (!tested->nr_candidates)
		*APPEND(tested->candidates, tested->nr_candidates) = tested->control;
	for (const char *const *terms = pmu->driver.bench_events; terms && *terms; terms++)
		add_candidate(tested, *terms);
	worth_copying = pmu->driver.code_limit ? 1 : tested->nr_candidates;
	for_each_event(event, pmu)
		add_candidate(tested, event->terms);
	return worth_copying;
}

static bool is_taken(const struct tested_events *tested, const struct hardware_counter *counter)
{
	for_each(taken, tested->counters, tested->size)
		if (is_same_counter(taken, counter))
			return true;
	return false;
}

struct flaw {
	const char *expected, *seen;
};

static struct flaw flaw_of(const struct tested_events *tested, const struct probe *probe,
			   const struct hardware_counter *counter, uint64_t scale)
{
	const struct pmu *pmu = probe->pmu;
	uint64_t due;

	if (!scale)
		return (struct flaw){ "its count follows a word of the declared registers",
				      "none moves it" };
	if (!next_block(pmu, pmu->driver.blocks))
		return (struct flaw){ 0 };
	if (!is_described(counter))
		return (struct flaw){ "its count follows one of the device's counters",
				      str("it follows the word at %#zx", counter->low) };
	due = counter->block->scale ? counter->block->scale(pmu, probe->attr.config) : 1;
	if (scale != due)
		return (struct flaw){ str("%" PRIu64 " for each step of its counter", due),
				      str("%" PRIu64, scale) };
	if (is_taken(tested, counter) && counter->block->code.width &&
	    !has_quirk(pmu, UNLIMITED_COUNTERS))
		return (struct flaw){ "a counter of its own",
				      str("it shares the one at %#zx", counter->low) };
	return (struct flaw){ 0 };
}

/* A driver may hand out counters that it lacks. A lone one, for cycles, comes on top. */
static bool has_room(const struct tested_events *tested)
{
	int room = tested->control.pmu->driver.counters ?: MAX_EVENTS_AT_ONCE;

	for_each(counter, tested->counters, tested->size)
		room -= counter->block->count != 1;
	return room > 0 && tested->size < MAX_EVENTS_AT_ONCE;
}

/* Returns the running event if it has a counter that none before it has, or else -1. */
static int try_to_choose(struct tested_events *tested, const struct probe *probe,
			 enum event_choice kind)
{
	struct hardware_counter counter = { .pmu = probe->pmu, .registers = tested->registers };
	int fd = has_room(tested) ? try_to_run(probe) : -1;
	struct flaw flaw;
	uint64_t scale;

	if (fd < 0)
		return -1;
	rule_progress();
	scale = discover_counter(fd, &counter);
	flaw = flaw_of(tested, probe, &counter, scale);
	if (kind == REPORT_STRAYS)
		expect_that(!flaw.seen, event_text(probe), flaw.expected, flaw.seen);
	if (flaw.seen || is_taken(tested, &counter)) {
		probe_close(fd);
		return -1;
	}
	tested->probes[tested->size] = *probe;
	tested->scales[tested->size] = scale;
	tested->counters[tested->size++] = counter;
	return fd;
}

static void choose(struct tested_events *tested, enum event_choice kind)
{
	size_t worth_copying = list_candidates(tested);
	int fds[MAX_EVENTS_AT_ONCE + 1], opened = 0;

	for_each(probe, tested->candidates, kind == COPIES_ONLY ? 1 : tested->nr_candidates)
		if ((fds[opened] = try_to_choose(tested, probe, kind)) >= 0)
			opened++;
	for_each(probe, tested->candidates, kind == COPIES_ONLY ? 1 : worth_copying)
		while (opened && (fds[opened] = try_to_choose(tested, probe, kind)) >= 0)
			opened++;
	while (opened)
		probe_close(fds[--opened]);
}

/* Blocks with the same numbers are two registers of each counter, and an event follows either. */
static bool is_reached(const struct tested_events *tested, const struct counter_block *block,
		       int number)
{
	for_each(counter, tested->counters, tested->size)
		if (counter->block->count == block->count && counter->number == number)
			return true;
	return false;
}

/* A block that no event reached at all may be that of another version of the device. */
static void expect_all_reached(const struct tested_events *tested,
			       const struct counter_block *block)
{
	const char *missed = "";
	bool is_in_use = false;

	for_each(counter, tested->counters, tested->size)
		is_in_use |= counter->block == block;
	if (!is_in_use || block->may_be_fewer)
		return;
	for (int index = 0; index < block->count; index++)
		if (!is_reached(tested, block, block->first_number + index))
			missed = str("%s %d", missed, block->first_number + index);
	expect_that(!*missed, str("the counters from %#x", block->offset),
		    str("events reach all %d", block->count), str("none follows number%s", missed));
}

struct tested_events *choose_tested_events(const struct probe *control, enum event_choice kind)
{
	struct tested_events *tested = rule_alloc(sizeof(*tested));
	const struct pmu *pmu = control->pmu;

	tested->registers = map_registers(pmu);
	if (has_quirk(pmu, ACTIVE_REGISTERS) && !tested->registers.has_model)
		rule_skip("this device has registers that set, clear or select, which plain RAM "
			  "cannot play; run it in the lab, which models them");
	if (!tested->registers.has_model && !next_block(pmu, pmu->driver.blocks))
		rule_note("the registers are plain RAM; if the device has any that clear or "
			  "select, a "
			  "wrong count may only mean that they need a model");
	tested->control = working_event_on(pmu, control->cpu, THAT_RUNS);
	tested->control.attr.pinned = 0;
	/* There, no timer or interrupt of the driver's can run while we do. */
	pin_to_cpu(control->cpu);
	choose(tested, kind);
	trace_restart();
	rule_measure("counters", tested->size);
	if (kind == REPORT_STRAYS)
		for_each_block(block, pmu)
			expect_all_reached(tested, block);
	if (!tested->size && kind == REPORT_STRAYS)
		rule_end();
	if (!tested->size)
		rule_blame("bench.exact-counts", pmu, "no event has a counter that can be played");
	return tested;
}
