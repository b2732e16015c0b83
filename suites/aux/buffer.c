// SPDX-License-Identifier: GPL-2.0
/* The AUX area, as it fills, wraps, runs out and is overwritten. */
#include <inttypes.h>
#include <string.h>

#include "model/boot.h"
#include "tracer.h"

FILE_ORDER(1);

#define MAN_PAGE "perf_event_open(2)"
#define TURNS 3

static struct tracer *start_tracer(const struct pmu *pmu, enum aux_mode mode, size_t watermark)
{
	struct probe probe = trace_event(pmu);
	struct tracer *tracer;

	probe.attr.aux_watermark = watermark;
	tracer = open_tracer(&probe, mode);
	counter_enable(tracer->fd);
	return tracer;
}

static void check_traces(const struct pmu *pmu)
{
	unsigned long steps = measure_steps(pmu, area_size() / 8);
	struct tracer *tracer;

	require_at_least("a trace of the workload", steps, 1, .expected = "data in the AUX area",
			 .seen = "next to none comes",
			 .warns = is_guest(pmu->machine) && !is_modelled(pmu));
	tracer = start_tracer(pmu, KEEPS_ALL, 0);
	take_steps(tracer, FIRST_SPOT, steps);
	counter_disable(tracer->fd);
	take_steps(tracer, SECOND_SPOT, steps);
	decode_taken(tracer, "a trace of the workload");
	expect_visits(tracer, FIRST_SPOT, "a trace of the workload");
	expect_equal("a trace after its event has stopped", 0, tracer->seen.of_spots[SECOND_SPOT]);
	expect_at_least("aux_head", aux_head(tracer), tracer->end,
			.expected = "it has passed all that the records announce");
	expect_that(tracer->has_started, "PERF_RECORD_ITRACE_START", "one comes, with our pid",
		    "none does");
	expect_that(!tracer->seen.kernel_address, "a trace of user mode", "no kernel address",
		    str("%#" PRIx64, tracer->seen.kernel_address));
}

AUX_RULE(.id = "traces", .check = check_traces, .applies = is_tracer,
	 .says = "A trace of user mode decodes, and shows the workload's code and no kernel "
		 "address.",
	 .source = MAN_PAGE ": PERF_RECORD_AUX",
	 .fix = "Check the buffer that start() gives the hardware, its privilege filter, and the "
		"size "
		"that stop() reports.");

static void check_wraps(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, TURNS * area_size());
	struct tracer *tracer = start_tracer(pmu, KEEPS_ALL, area_size() / 4);

	while (steps--) {
		take_step(tracer, FIRST_SPOT);
		/* Copying is traced too, and would fill the area for BTS. */
		if (aux_head(tracer) == tracer->ring->page->aux_tail)
			continue;
		counter_disable(tracer->fd);
		take_records(tracer);
		give_room(tracer);
		counter_enable(tracer->fd);
	}
	counter_disable(tracer->fd);
	take_records(tracer);
	require_that(!tracer->was_truncated || tracer->format->overruns,
		     "a trace that is read as it comes", "it is whole", "it is truncated");
	tracer->seen.has_gaps |= tracer->was_truncated;
	decode_taken(tracer, "a trace that is read as it comes");
	expect_visits(tracer, FIRST_SPOT, "a trace that is read as it comes");
	expect_at_least("the end of a long trace", tracer->end, tracer->size,
			.expected = "it has gone round the area");
}

AUX_RULE(.id = "wraps", .check = check_wraps, .applies = is_tracer,
	 .says = "A trace that is read as it comes goes round the area, and nothing is lost or "
		 "repeated.",
	 .source = MAN_PAGE ": aux_head, aux_tail",
	 .fix = "Check the offset at which the handler goes on, and its size across the area's "
		"end.");

static void check_watermark(const struct pmu *pmu)
{
	size_t watermark = area_size() / 8;
	unsigned long steps = steps_for(pmu, 2 * area_size());

	/* A task switch wakes the reader too, and so may hide a driver that does not. */
	for (int turn = 0; turn < TURNS; turn++) {
		struct tracer *tracer = start_tracer(pmu, KEEPS_ALL, watermark);
		bool is_woken = false;

		for (unsigned long step = 0;
		     step < steps && !(is_woken = counter_is_readable(tracer->fd, 0)); step++)
			take_step(tracer, FIRST_SPOT);
		require_that(is_woken, "poll()", "it returns once aux_watermark is reached",
			     "it never does");
		/* Without one, it would be half of the area. */
		require_within("aux_head at a wake-up", aux_head(tracer), watermark,
			       tracer->size / 2 - 1,
			       .expected = "at aux_watermark, or a little after it");
		close_tracer(tracer);
	}
}

AUX_RULE(.id = "watermark", .check = check_watermark, .applies = is_tracer,
	 .says = "poll() returns when aux_watermark is reached, long before the area is full.",
	 .source = MAN_PAGE ": aux_watermark",
	 .fix = "Make the hardware interrupt at handle->wakeup.");

static void check_truncates(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, area_size());
	struct tracer *tracer = start_tracer(pmu, KEEPS_ALL, 0);

	take_steps(tracer, FIRST_SPOT, TURNS * steps);
	take_steps(tracer, SECOND_SPOT, steps);
	counter_disable(tracer->fd);
	take_records(tracer);
	require_that(tracer->was_truncated, "a trace that nobody reads",
		     "a record with PERF_AUX_FLAG_TRUNCATED", "none comes");
	decode_taken(tracer, "a trace that nobody reads");
	require_that(tracer->seen.of_spots[FIRST_SPOT] && !tracer->seen.of_spots[SECOND_SPOT],
		     "a trace that nobody reads", "its start is kept", "it is overwritten");
	give_room(tracer);
	counter_enable(tracer->fd);
	take_steps(tracer, SECOND_SPOT, steps / 4);
	counter_disable(tracer->fd);
	decode_taken(tracer, "a trace after a truncation");
	expect_at_least("a trace after a truncation", tracer->seen.of_spots[SECOND_SPOT], 1,
			.expected = "it goes on once there is room, and the event is enabled");
}

AUX_RULE(.id = "truncates", .check = check_truncates, .applies = is_tracer,
	 .says = "A full area keeps what it has and says that it is truncated, and the trace can "
		 "go "
		 "on later.",
	 .source = MAN_PAGE ": PERF_AUX_FLAG_TRUNCATED",
	 .fix = "Stop the hardware at handle->size, flag that, and leave the event stopped.");

/* Of so many bytes before aux_head. */
static struct sightings look_back(const struct tracer *tracer, size_t bytes)
{
	uint8_t *twice = rule_alloc(2 * tracer->size);
	struct sightings seen = { 0 };

	memcpy(mempcpy(twice, tracer->area, tracer->size), tracer->area, tracer->size);
	tracer->format->decode(twice + tracer->size + aux_head(tracer) % tracer->size - bytes,
			       bytes, true, &seen);
	return seen;
}

static void check_overwrites(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, area_size());
	struct tracer *tracer = start_tracer(pmu, OVERWRITES, 0);
	struct sightings seen;

	take_steps(tracer, FIRST_SPOT, 2 * steps);
	take_steps(tracer, SECOND_SPOT, TURNS * steps);
	counter_disable(tracer->fd);
	seen = look_back(tracer, tracer->size);
	expect_at_least("a read-only area", seen.of_spots[SECOND_SPOT],
			seen.of_spots[FIRST_SPOT] + 1,
			.expected = "the latest trace has overwritten the first");
}

AUX_RULE(.id = "overwrites", .check = check_overwrites, .applies = is_tracer,
	 .says = "In an area that is mapped read-only, the trace goes on over its own start.",
	 .source = MAN_PAGE ": aux_head, aux_tail",
	 .fix = "With the snapshot flag of setup_aux(), let the hardware wrap, or restart it.");

static void check_snapshots(const struct pmu *pmu)
{
	unsigned long steps = steps_for(pmu, area_size() / 16);
	struct tracer *tracer = start_tracer(pmu, OVERWRITES, 0);

	/* Each takes the head five sixteenths on, so it is seen all over the area. */
	for (int snapshot = 0; snapshot < TURNS + 1; snapshot++) {
		take_steps(tracer, FIRST_SPOT, 4 * steps);
		counter_restart(tracer->fd);
		take_steps(tracer, SECOND_SPOT, steps);
		counter_disable(tracer->fd);
		require_at_least("a snapshot",
				 look_back(tracer, tracer->size / 4).of_spots[SECOND_SPOT], 1,
				 .expected = "the latest code is just before aux_head",
				 .seen = "it is not in the quarter of the area before that");
		counter_enable(tracer->fd);
	}
}

AUX_RULE(.id = "snapshots", .check = check_snapshots, .applies = is_tracer,
	 .says = "Whenever such an event is stopped, its latest trace lies just before aux_head.",
	 .source = "tools/perf/Documentation/perf-record.txt: --snapshot",
	 .fix = "In stop(), set handle->head to where the hardware is.");
