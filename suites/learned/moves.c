// SPDX-License-Identifier: GPL-2.0
#include "moves.h"

#include <sys/mman.h>

#include "engine/changes.h"
#include "probes/owner.h"
#include "probes/unplug.h"
#include "probes/wait.h"

#define SAMPLE_RATE "/proc/sys/kernel/perf_event_max_sample_rate"
#define HECTIC_PERIOD_NS 100000

static void make_restart(struct play *play, const struct move *move)
{
	(void)move;
	counter_disable(play->fd);
	check_count(play);
	counter_enable(play->fd);
}

const struct kind_of_move restart = { "a restart", .make = make_restart };

static void make_other_start(struct play *play, const struct move *move)
{
	start_other(play, move->other);
}

const struct kind_of_move other_starts = { "the start of", .make = make_other_start,
					   .is_about_another = true };

static void make_other_stop(struct play *play, const struct move *move)
{
	probe_close(play->others[move->other]);
	play->others[move->other] = -1;
}

const struct kind_of_move other_stops = { "the stop of", .make = make_other_stop,
					  .is_about_another = true };

static void refuse(struct play *play, const struct probe *probe)
{
	int error;
	struct accesses open = ACCESSES_OF(error = probe_errno(probe));

	for_each_store(store, open) {
		uint32_t was = first_store(open, store->offset)->was;

		if (error && !play->flaw && last_store(open, store->offset)->value != was)
			play->flaw =
				str("%s has changed from %#x to %#x", register_text(store->offset),
				    was, last_store(open, store->offset)->value);
	}
}

/* The perf core refuses the last two, after the driver has accepted them. */
static void make_refused_open(struct play *play, const struct move *move)
{
	struct probe sampling = on_owner(play->scene->others[move->other]), excluding = sampling,
		     on_task = sampling;

	sampling.attr.sample_period = HECTIC_PERIOD_NS;
	excluding.attr.exclude_kernel = 1;
	on_task.pid = 0;
	refuse(play, &sampling);
	refuse(play, &excluding);
	refuse(play, &on_task);
}

const struct kind_of_move refused_open = { "a refused open of", .make = make_refused_open,
					   .is_about_another = true };

static bool is_throttled(struct ring *ring)
{
	ring_drain(ring);
	return ring->is_throttled;
}

/* From Linux 6.16, the perf core then calls stop() for each member, and no del(). */
static struct ring *throttle(struct play *play)
{
	struct ring *ring = ring_map_as(play->leader, 1, PROT_READ | PROT_WRITE);

	change_setting(SAMPLE_RATE, "1");
	counter_set_period(play->leader, HECTIC_PERIOD_NS);
	play->is_void |= !wait_until(is_throttled(ring), TIMEOUT_THROTTLING);
	return ring;
}

static void calm_down(const struct play *play, struct ring *ring)
{
	counter_set_period(play->leader, CALM_PERIOD_NS);
	ring_unmap(ring);
}

static void make_throttling(struct play *play, const struct move *move)
{
	(void)move;
	calm_down(play, throttle(play));
}

const struct kind_of_move throttling = { "its leader's throttling", .make = make_throttling,
					 .needs_leader = true };

static void make_throttled_stop(struct play *play, const struct move *move)
{
	(void)move;
	for (int attempt = 0; attempt < ATTEMPTS_WHEN_DISTURBED; attempt++) {
		struct ring *ring = throttle(play);

		/* Unless a tick has just ended the throttling. */
		counter_disable(play->leader);
		calm_down(play, ring);
		counter_enable(play->leader);
	}
}

const struct kind_of_move throttled_stop = { "a restart while its leader is throttled",
					     .make = make_throttled_stop, .needs_leader = true };

/* Whether events move at all is for the rules of hotplug. */
static void stay_with_witness(struct play *play)
{
	play->is_void = cpu_of_group(lineup.pmu, play->leader < 0 ? play->fd : play->leader) < 0;
	if (!play->is_void)
		follow_owner();
}

static void make_owner_leave(struct play *play, const struct move *move)
{
	(void)move;
	if (try_offline(lineup.cpu))
		stay_with_witness(play);
	else
		play->is_void = true;
}

const struct kind_of_move owner_leaves = { "its CPU leaves", .make = make_owner_leave };

static void make_cpus_return(struct play *play, const struct move *move)
{
	(void)move;
	bring_back(lineup.cpu);
	stay_with_witness(play);
}

const struct kind_of_move cpus_return = { "the CPUs return", .make = make_cpus_return };
