// SPDX-License-Identifier: GPL-2.0
/* Events that take turns on the counters keep what each counted. */
#include <inttypes.h>

#include "bench/bench.h"
#include "probes/control.h"
#include "workloads/workload.h"

FILE_ORDER(4);

static int copies_that_fit(const struct probe *probe)
{
	int fds[MAX_EVENTS_AT_ONCE], running = 0;

	while (running < MAX_EVENTS_AT_ONCE && (fds[running] = try_to_run(probe)) >= 0)
		running++;
	for_each(fd, fds, running)
		probe_close(*fd);
	return running;
}

/* Without reading the first event, or we would read its counter for the driver. */
static void await_rotation(const struct bench *bench)
{
	const struct bench_event *last = &bench->events[bench->nr_events - 1];
	struct wait wait = { .timeout = TIMEOUT_ROTATION };
	struct reading before;

	sleep_us(TIMEOUT_ROTATION.step_us);
	before = counter_read(last->fd);
	while (wait_step(&wait)) {
		struct reading now = counter_read(last->fd);
		uint64_t ran = now.time_running - before.time_running;

		if (ran && ran < now.time_enabled - before.time_enabled)
			return;
	}
	rule_blame("counting.multiplexing", last->probe.pmu, "events do not take turns");
}

/* All but one event have a counter at any moment. Returns what was wrong, or NULL. */
static const char *play_round(struct bench *bench)
{
	const char *trouble = NULL;
	int credited = 0;

	for_each_running(event, bench)
		event->expected = counter_read(event->fd).count;
	move_counters(bench);
	await_rotation(bench);
	for_each_running(event, bench) {
		uint64_t rise = counter_read(event->fd).count - event->expected;

		credited += rise != 0;
		if (rise && !counter_behind(bench, event, rise))
			trouble =
				str("one gained %" PRId64 ", which no counter did", (int64_t)rise);
	}
	if (!trouble && credited != bench->nr_events - 1)
		trouble = str("%d did", credited);
	return trouble;
}

static void check_rotation(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct bench *bench = bench_set_up(&control, COPIES_ONLY);
	int room = copies_that_fit(bench->tested->probes), clean = 0;
	const char *trouble = NULL;

	if (room > bench->tested->size)
		rule_skip("more events run at once than there are counters, so none has to wait");
	for (int i = 0; i <= room; i++)
		bench_open(bench, 0, false);
	bench_start_all(bench);
	for (int spoilt = 0; spoilt < ATTEMPTS_AT_ROTATION && clean < CLEAN_ROTATIONS;) {
		trouble = play_round(bench);
		clean = trouble ? 0 : clean + 1;
		spoilt += !!trouble;
	}
	expect_that(!trouble,
		    str("copies of %s that take turns", event_text(bench->tested->probes)),
		    str("the %d that ran report what their counters gained", room), trouble);
}

RULE({
	.id = "rotation",
	.says = "No count is lost or invented when events take turns on the counters.",
	.source = "kernel/events/core.c: perf_rotate_context",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Read the counter in del(), and make prev_count agree with the new one in "
	       "add().",
	.applies = is_on_bench,
	.needs = PLAYS_REGISTERS,
	.check = check_rotation,
});
