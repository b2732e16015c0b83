// SPDX-License-Identifier: GPL-2.0
/* The model: exactly where each defect of released kernels strikes, and what it can spoil. */
#include "promises.h"

#define SHARED_FIELDS                                                          \
	(BIT(FLAW_RECORD_ID) | BIT(FLAW_RECORD_SIZE) | BIT(FLAW_RECORD_TIME) | \
	 BIT(FLAW_CALL_CHAIN) | BIT(FLAW_SAMPLE_FIELD) | BIT(SEEN_TASKS) | BIT(SEEN_UNFINISHED))
#define NEARLY_64_KIB 63000
/* No machine keeps up with a shorter period, in ns or cycles. */
#define SHORTEST_TIMED_PERIOD 100000
#define HIGHEST_TIMED_FREQUENCY 10000

bool has_pattern(const struct model *model, enum pattern pattern)
{
	return model->facts->patterns & BIT(pattern);
}

/* As the first kind of event that its PMU has. */
static enum kind pmu_of(const struct event_state *event)
{
	enum kind kind = event->opening.with[KIND];

	if (kind < KIND_CPU_CLOCK)
		return KIND_DUMMY;
	if (kind >= KIND_RENAMES && kind < KIND_KPROBE)
		return KIND_RENAMES;
	return kind - (kind == KIND_KRETPROBE || kind == KIND_URETPROBE || kind == KIND_BREAKPOINT);
}

/* A task on task 0's CPU is switched out after each step. Any other may stay where it is. */
static bool may_stay_on_cpu(const struct model *model, int task)
{
	const struct task_state *state = &model->tasks[task];

	return state->is_alive && !state->is_asleep &&
	       (state->cpu != FIRST_CPU || state->is_worker);
}

void await_next_turn(const struct model *model, struct event_state *event)
{
	event->is_late |= !follows_task(event);
	for (int task = 1; task < TASK_SLOTS; task++)
		event->is_late |= event->in[task].exists && may_stay_on_cpu(model, task);
}

/* It has just been opened or enabled. */
void note_start(const struct model *model, struct event_state *event)
{
	if (has_pattern(model, LATE_SIBLING) &&
	    pmu_of(event) != pmu_of(&model->events[event->leader]) &&
	    !counters_in_group(model, event->leader))
		await_next_turn(model, event);
	for_each_live(other, model)
		if (has_pattern(model, IDLE_CPU_CONTEXT) && other->opening.with[CGROUP] &&
		    other != event && !follows_task(event) && !event->opening.with[CGROUP] &&
		    other->opening.with[CPU] == event->opening.with[CPU])
			event->is_late = true;
}

/* @parent's events have all just been copied, so the kernel may swap them with the child's. */
void note_clone(struct model *model, int parent)
{
	int count = 0, with_stats = 0;

	for_each_live(event, model) {
		count += event->in[parent].exists;
		with_stats += event->in[parent].exists && FLAGGED(event, INHERIT_STAT);
	}
	for_each_live(event, model)
		if (has_pattern(model, SWAPPED_STATS) && count > 1 && with_stats &&
		    event->in[parent].exists)
			event->spoilt |= TIME_QUANTITIES | BIT(SEEN_COUNT) | BIT(SEEN_READ_TOTAL);
}

/* A child's copy leaves its task. At an exec it may still be running. */
void note_departure(const struct model *model, struct event_state *event, bool by_exec)
{
	if (!has_pattern(model, LOST_CHILD_TIME))
		return;
	if (event->may_have_waited)
		event->due[SEEN_ENABLED].least = 0;
	if (by_exec)
		event->spoilt |= TIME_QUANTITIES;
}

static bool spoils_ring(const struct model *model, const struct event_state *event)
{
	const uint64_t *with = event->opening.with;
	uint64_t added_late = PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_AUX;

	if (!event->period || !(with[SAMPLE_TYPE] & PERF_SAMPLE_STACK_USER))
		return false;
	return with[STACK_BYTES] ?
		       has_pattern(model, OVERSIZED_SAMPLE) && with[STACK_BYTES] > NEARLY_64_KIB &&
			       (with[SAMPLE_TYPE] & added_late) :
		       has_pattern(model, EMPTY_STACK);
}

static void spoil_ring(struct model *model, int ring)
{
	model->events[ring].has_vague_poll = true;
	for_each_live(writer, model)
		if (writer->ring == ring)
			writer->spoilt |= RECORD_QUANTITIES | RECORD_FLAWS | BIT(SEEN_ACCOUNTED) |
					  BIT(SEEN_LOST);
}

/* With another event whose user stack has at least so many bytes. */
static bool shares_samples(const struct model *model, const struct event_state *event,
			   uint64_t stack_bytes)
{
	for_each_live(other, model)
		if (other != event && other->period && event->period &&
		    pmu_of(event) == KIND_DUMMY &&
		    other->opening.with[KIND] == event->opening.with[KIND] &&
		    other->opening.with[STACK_BYTES] >= stack_bytes)
			return has_pattern(model, SHARED_SAMPLE_DATA);
	return false;
}

static bool counts_when_off(const struct model *model, const struct event_state *event)
{
	return has_pattern(model, DISABLED_WAKINGS) && follows_task(event) &&
	       event->opening.with[CPU] &&
	       (event->opening.with[KIND] == KIND_WAKINGS ||
		event->opening.with[KIND] == KIND_RUNTIME);
}

static bool may_miss_uprobe(const struct model *model, const struct event_state *event)
{
	return follows_task(event) && pmu_of(event) == KIND_UPROBE &&
	       ((has_pattern(model, DEFERRED_UPROBE) && FLAGGED(event, ENABLE_ON_EXEC)) ||
		(has_pattern(model, SWAPPED_UPROBE) && event->may_be_swapped));
}

/* With all tasks on one CPU, no switch can come in the middle of a read. */
static bool may_swap_in_read(const struct model *model, const struct event_state *event)
{
	if (!has_pattern(model, RACING_STATS) || !FLAGGED(event, INHERIT_STAT) ||
	    !event->may_be_swapped)
		return false;
	for_each(task, model->tasks, TASK_SLOTS)
		if (task->is_alive && (task->cpu != FIRST_CPU || task->is_worker))
			return true;
	return false;
}

bool may_count_sigreturn(const struct model *model, const struct event_state *event)
{
	if (!has_pattern(model, TRACED_SIGRETURN) || event->opening.with[KIND] != KIND_CALL_EXITS)
		return false;
	for_each_live(other, model)
		if (FLAGGED(other, SENDS_SIGTRAP))
			return true;
	return false;
}

static bool spoils_cgroup_times(const struct model *model, const struct step *step, int actor)
{
	bool steers = step->verb <= DO_PRCTL && step->verb != DO_READ && step->verb != DO_DRAIN &&
		      step->verb != DO_POLL && step->verb != DO_MAP;

	/* An event may also stop by itself, or be closed by an exec or an exit. */
	for_each_live(event, model)
		steers |= event->opening.with[CGROUP] &&
			  (event->has_had_limit || event->may_be_in_error || event->process ||
			   event->was_unplugged);
	for (int task = 1; task < TASK_SLOTS; task++) {
		if (!model->tasks[task].cgroup)
			continue;
		if (has_pattern(model, STOPPED_CGROUP_CLOCK) && steers &&
		    (task == actor || may_stay_on_cpu(model, task)))
			return true;
		for_each_live(event, model)
			if (event->in[task].exists)
				return has_pattern(model, FROZEN_CGROUP_TIMES) ||
				       has_pattern(model, FAST_CGROUP_TIMES);
	}
	return false;
}

void note_patterns(struct model *model, const struct step *step, int actor)
{
	model->has_spoilt_cgroups |= spoils_cgroup_times(model, step, actor);
	for_each_live(event, model) {
		bool shares = shares_samples(model, event, 0);

		event->spoilt |= shares ? SHARED_FIELDS : 0;
		if (may_swap_in_read(model, event))
			event->spoilt |= TIME_QUANTITIES | BIT(SEEN_COUNT);
		if (has_pattern(model, STALE_PRECISE_READ) && event->opening.with[PRECISE_IP] &&
		    event->may_log_throttling)
			event->spoilt |= BIT(FLAW_USER_READ) | BIT(SEEN_PAGE_AHEAD);
		event->is_vague |= counts_when_off(model, event);
		if (may_miss_uprobe(model, event))
			event->passes_filter = both(event->passes_filter, MAYBE);
		if (event->ring &&
		    (spoils_ring(model, event) || shares_samples(model, event, NEARLY_64_KIB) ||
		     (shares &&
		      (model->events[event->ring].is_shared || FLAGGED(event, WRITE_BACKWARD)))))
			spoil_ring(model, event->ring);
		if (event->opening.with[CGROUP] && model->has_spoilt_cgroups)
			event->spoilt |= TIME_QUANTITIES;
	}
}

static bool floods(enum kind kind, bool is_frequency, uint64_t period)
{
	return is_timed_kind(kind) && period && !(period >> 63) &&
	       (is_frequency ? period > HIGHEST_TIMED_FREQUENCY && period <= INT32_MAX :
			       period < SHORTEST_TIMED_PERIOD);
}

static bool may_signal_in_step(const struct model *model, const struct step *opening)
{
	bool is_watchpoint = opening->with[KIND] == KIND_WATCHPOINT;

	for_each_live(other, model)
		if (is_watchpoint ? FLAGGED(other, SENDS_SIGTRAP) :
				    other->opening.with[KIND] == KIND_WATCHPOINT &&
					    HAS(opening, SENDS_SIGTRAP))
			return true;
	return false;
}

/* A watchpoint stops by itself when it runs out, or when its group loses its turn. */
static bool may_stop_in_step(const struct model *model, const struct step *step, enum kind kind)
{
	if (kind == KIND_WATCHPOINT)
		return step->verb == DO_REFRESH || (step->verb == DO_OPEN && step->with[GROUP]);
	for_each_live(other, model)
		if (step->verb == DO_OPEN && other->opening.with[KIND] == KIND_WATCHPOINT &&
		    other->leader == (int)step->with[GROUP])
			return true;
	return false;
}

/* These kinds make up their registers with perf_fetch_caller_regs(). */
static bool unwinds_from_caller(const struct step *opening)
{
	uint64_t kinds = BITS_FROM(KIND_SWITCHES, KIND_MIGRATIONS) | BIT(KIND_RENAMES) |
			 BITS_FROM(KIND_EXECS, KIND_WAKINGS);

	return (kinds & BIT(opening->with[KIND])) && opening->with[PERIOD] &&
	       (opening->with[SAMPLE_TYPE] & PERF_SAMPLE_CALLCHAIN) &&
	       !HAS(opening, EXCLUDE_CALLCHAIN_KERNEL);
}

static bool may_sample_full_area(const struct model *model, const struct step *step)
{
	bool samples = step->with[AUX_SAMPLE_SIZE];
	bool has_full_area = step->verb == DO_MAP_AUX && !OPTS(step, READ_ONLY);

	for_each_live(event, model) {
		samples |= event->opening.with[AUX_SAMPLE_SIZE] > 0;
		has_full_area |= event->area_pages && !event->overwrites_area;
	}
	return samples && has_full_area && model->facts->samples_trace;
}

static bool steers_trace(const struct step *opening)
{
	return opening->with[AUX_ACTION] > STARTS_PAUSED;
}

static bool may_lose_tracer(const struct model *model, const struct step *step)
{
	const struct event_state *leader = &model->events[step->with[GROUP]];

	/* Any task but the first may close its events by an exec or an exit. */
	if (step->verb == DO_OPEN)
		return steers_trace(step) &&
		       (FLAGGED(leader, REMOVED_ON_EXEC) || leader->opening.with[BY]);
	for_each_live(member, model)
		if (step->verb == DO_CLOSE && member->leader == (int)step->with[EVENT] &&
		    steers_trace(&member->opening))
			return true;
	return false;
}

/* A new period can bring two overflows at once. */
static bool may_throttle_tracer(const struct model *model, const struct step *step)
{
	bool is_open = step->verb == DO_OPEN;
	int leader = is_open ? (int)step->with[GROUP] : model->events[step->with[EVENT]].leader;
	bool has_tracer = is_open && step->with[KIND] == KIND_TRACER;
	bool throttles =
		step->verb == DO_PERIOD || (is_open && step->with[PERIOD] &&
					    (is_timed_kind(step->with[KIND]) || HAS(step, FREQ)));

	for_each_live(member, model) {
		has_tracer |= member->leader == leader && is_tracer_event(member);
		throttles |= is_open && member->leader == leader && may_throttle(member);
	}
	return has_tracer && throttles;
}

bool would_harm(const struct model *model, const struct step *step)
{
	const struct event_state *event = &model->events[step->with[EVENT]];
	enum kind kind = (step->verb == DO_OPEN ? step : &event->opening)->with[KIND];

	if (has_pattern(model, STOP_IN_STEP) && may_stop_in_step(model, step, kind))
		return true;
	if ((has_pattern(model, SAMPLED_FULL_AREA) && may_sample_full_area(model, step)) ||
	    (has_pattern(model, LOST_TRACER) && may_lose_tracer(model, step)) ||
	    (has_pattern(model, THROTTLED_TRACER) && may_throttle_tracer(model, step)))
		return true;
	if (step->verb == DO_PERIOD)
		return floods(kind, FLAGGED(event, FREQ) && !is_clock_kind(kind),
			      step->with[PERIOD]) ||
		       (has_pattern(model, PERIOD_WARNS) && event->has_left &&
			FLAGGED(event, REMOVED_ON_EXEC));
	if (step->verb == DO_BPF)
		return has_pattern(model, STALE_ADDRESS) && (ADDRESSLESS_KINDS & BIT(kind));
	if (step->verb == DO_FORK)
		return has_pattern(model, STUCK_ROTATION) && step->with[FAILING];
	if (step->verb == DO_REFRESH)
		return has_pattern(model, LAST_CGROUP_EVENT) && event->opening.with[CGROUP];
	if (step->verb != DO_OPEN)
		return false;
	/* It may find no counter, and so stop by itself too. */
	if (has_pattern(model, LAST_CGROUP_EVENT) && step->with[CGROUP] && HAS(step, PINNED) &&
	    stage->kinds[KIND_COUNTER].is_there)
		return true;
	/* That emulator stops in user mode all the same, and the kernel passes it on as a SIGTRAP.
	 */
	if (model->facts->misses_user_watchpoints && kind == KIND_WATCHPOINT &&
	    HAS(step, EXCLUDE_USER))
		return true;
	/* It overflows in the kernel all the same. If that signal is late, the next one warns. */
	if (model->facts->counts_excluded_modes && kind == KIND_COUNTER && step->with[PERIOD] &&
	    HAS(step, SENDS_SIGTRAP) && HAS(step, EXCLUDE_KERNEL))
		return true;
	/* These fail only when they have been tied to their leader. */
	if (has_pattern(model, LEAKED_TRACER) &&
	    is_tracer_event(&model->events[step->with[GROUP]]) &&
	    (step->with[AUX_SAMPLE_SIZE] || steers_trace(step)) &&
	    (kind == KIND_TRACER || step->with[FAILING]))
		return true;
	if (has_pattern(model, SIGNAL_IN_SWAP) && kind == KIND_COUNTER && step->with[PERIOD] &&
	    HAS(step, SENDS_SIGTRAP) && HAS(step, INHERIT))
		return true;
	if (has_pattern(model, SIGNAL_IN_STEP) && may_signal_in_step(model, step))
		return true;
	/* The return from each signal would bring the next. */
	if (has_pattern(model, TRACED_SIGRETURN) && kind == KIND_CALL_EXITS &&
	    HAS(step, SENDS_SIGTRAP))
		return true;
	if (has_pattern(model, DEAD_FRAME) && unwinds_from_caller(step))
		return true;
#if !defined(__x86_64__) && !defined(__i386__)
	/* The signal comes before the access has been stepped over, so it traps for ever. */
	if (HAS(step, SENDS_SIGTRAP) && (kind == KIND_WATCHPOINT || kind == KIND_BREAKPOINT))
		return true;
#endif
	return floods(kind, HAS(step, FREQ), step->with[PERIOD]);
}
