// SPDX-License-Identifier: GPL-2.0
/* The model: what becomes of events as tasks work, fork, exec, move and exit. */
#include <string.h>

#include "promises.h"

#define UNTIMED_SLACK_MS 8
/* Samples a second, which allow more in a tick than any work gives. */
#define RATE_BEYOND_WORK 50000
#define MAPPING_BITS (BIT(MMAP) | BIT(MMAP2) | BIT(MMAP_DATA))
#define NAME_OR_MAPPING_BITS (BIT(COMM) | MAPPING_BITS)

/* The kernel's own overhead must fit into the slack, and a spin that goes astray must not. */
void model_begin(struct model *model, const struct facts *facts, const struct scenario *scenario)
{
	uint64_t shortest = ENDLESS;

	memset(model, 0, sizeof(*model));
	model->facts = facts;
	model->paranoid = facts->paranoid;
	model->rate = facts->rate;
	for (int task = 0; task < 2; task++)
		model->tasks[task] = (struct task_state){
			.is_alive = true, .has_begun = true, .process = task, .cpu = FIRST_CPU
		};
	for_each(step, scenario->steps, scenario->nr_steps)
		if ((step->verb == DO_SPIN || step->verb == DO_NAP) && step->with[AMOUNT] &&
		    step->with[AMOUNT] < shortest)
			shortest = step->with[AMOUNT];
	model->slack_ns = (shortest == ENDLESS ? UNTIMED_SLACK_MS : shortest) * NS_IN_MS * 5 / 8 +
			  2 * facts->clock_grain_ns;
}

static void work(struct model *model, int task, uint64_t amount)
{
	deliver_hits(model, task, FAULTING, EXACTLY(FAULTS_IN(amount)));
	deliver_hits(model, task, RENAMING, EXACTLY(RENAMES_IN(amount)));
	deliver_hits(model, task, CALLING, EXACTLY(CALLS_IN(amount)));
	deliver_hits(model, task, PROBED_FUNCTION, EXACTLY(FUNCTIONS_IN(amount)));
	deliver_hits(model, task, WATCHED_FUNCTION, EXACTLY(FUNCTIONS_IN(amount)));
	deliver_hits(model, task, WATCHED_MEMORY, EXACTLY(1));
	announce(model, task, SEEN_NAMES, EXACTLY(RENAMES_IN(amount)), BIT(COMM), 0);
}

/* A task that shares its CPU with task 0 is switched in for each step, and out again. */
static void take_time(struct model *model, int task)
{
	deliver_hits(model, task, TIME, RANGE(1, ENDLESS));
	if (model->tasks[task].cpu != FIRST_CPU)
		return;
	deliver_hits(model, task, SWITCHING, RANGE(1, ENDLESS));
	announce(model, task, SEEN_SWITCHES, RANGE(2, ENDLESS), BIT(CONTEXT_SWITCH), 0);
}

static bool is_inherited(const struct model *model, const struct event_state *event, int task,
			 bool by_thread)
{
	const struct event_state *leader = &model->events[event->in[task].leader];

	return FLAGGED(leader, INHERIT) && (by_thread || !FLAGGED(leader, ONLY_THREADS));
}

static void inherit(struct model *model, int parent, int child, bool by_thread)
{
	bool is_clone = true;

	for_each_live(event, model)
		is_clone &=
			!event->in[parent].exists || is_inherited(model, event, parent, by_thread);
	for_each_live(event, model) {
		if (!event->in[parent].exists || !is_inherited(model, event, parent, by_thread))
			continue;
		event->may_be_swapped |= is_clone;
		event->in[child] = (struct instance){
			.exists = true,
			.awaits_exec = event->awaits_exec,
			.is_on = event->in[parent].is_on,
			.leader = event->in[parent].leader,
			.period = event->period,
			.until_overflow = EXACTLY(event->period),
		};
		event->has_vague_period |= event->may_be_swapped && event->has_new_period;
	}
	if (is_clone)
		note_clone(model, parent);
}

static void create(struct model *model, int parent, const struct step *step)
{
	int child = (int)step->with[NEW_TASK];
	struct task_state *state = &model->tasks[child];

	*state = model->tasks[parent];
	state->is_worker = step->verb == DO_WORKER;
	if (step->verb == DO_FORK) {
		state->process = child;
		state->has_vague_pinning = false;
	}
	inherit(model, parent, child, step->verb != DO_FORK);
	deliver_hits(model, parent, FORKING, RANGE(!state->is_worker, 1));
	announce(model, parent, SEEN_FORKS, EXACTLY(1), BIT(TASK_RECORDS), NAME_OR_MAPPING_BITS);
	announce(model, parent, SEEN_NAMESPACES, EXACTLY(1), BIT(NAMESPACES), 0);
}

/* The event leaves one task, at its exit or its exec. A child's count goes to its parent's. */
static void leave_task(struct model *model, struct event_state *event, int task, bool by_exec)
{
	struct instance *instance = &event->in[task];
	bool is_first = task == (int)event->opening.with[TASK], is_sure = !event->may_be_swapped;
	bool is_read = is_sure && !by_exec && !has_pattern(model, NO_EXIT_READ);

	if (!is_first || !is_sure) {
		note_departure(model, event, by_exec);
		add_range(&event->retired, MAYBE, is_sure ? instance->count : ANY_NUMBER);
		if (FLAGGED(event, INHERIT_STAT)) {
			put_records(model, event, SEEN_READS, RANGE(is_read, 1));
			event->due[SEEN_CPUS].most = ENDLESS;
			if (event->ring && !model->events[event->ring].is_paused)
				add_range(&event->due[SEEN_READ_TOTAL], is_read ? YES : MAYBE,
					  is_sure && !(event->opening.with[READ_FORMAT] &
						       PERF_FORMAT_GROUP) ?
						  instance->count :
						  ANY_NUMBER);
		}
	}
	instance->exists = false;
	if (!is_sure && event->has_left == NO)
		event->has_left = MAYBE;
	if (is_sure ? is_first :
		      !has_children(event) && !event->in[event->opening.with[TASK]].exists)
		event->has_left = YES;
}

static bool leaves_at_exec(const struct event_state *event, int task)
{
	return event->in[task].exists && FLAGGED(event, REMOVED_ON_EXEC);
}

static void remove_at_exec(struct model *model, struct event_state *event, int task)
{
	int number = NUMBER_OF(event, model), leader = event->in[task].leader;

	for_each_live(member, model) {
		if (!member->in[task].exists || member->in[task].leader != leader)
			continue;
		member->may_differ_in_children |= FLAGGED(event, INHERIT);
		member->has_vague_group |= event->may_be_swapped;
		if (leader != number || member == event)
			continue;
		/* The task runs on, so one that its leader held back may wait for its next turn. */
		member->is_late |= event->in[task].is_on != YES || event->limit.most;
		lose_leader(model, member, task);
	}
	if (task == (int)event->opening.with[TASK] && !event->may_be_swapped) {
		leave_group(model, event);
		event->opener = -1;
	}
	leave_task(model, event, task, true);
}

static void end_task(struct model *model, int task)
{
	/* Releases differ in whether its events have left it by then. */
	deliver_hits(model, task, EXITING, RANGE(0, 1));
	announce(model, task, SEEN_EXITS, EXACTLY(1), BIT(TASK_RECORDS), NAME_OR_MAPPING_BITS);
	for_each_live(event, model) {
		if (event->in[task].exists)
			leave_task(model, event, task, false);
		event->opener = event->opener == task ? -1 : event->opener;
	}
	model->tasks[task].is_alive = false;
}

static void end_threads(struct model *model, int process, int but_for)
{
	for (int task = 1; task < TASK_SLOTS; task++)
		if (model->tasks[task].is_alive && model->tasks[task].process == process &&
		    task != but_for)
			end_task(model, task);
}

static void drop_holdings(struct model *model, int process, bool by_exec)
{
	for_each_live(event, model) {
		if (event->process != process)
			continue;
		if (!by_exec || (event->opening.with[OPEN_FLAGS] & PERF_FLAG_FD_CLOEXEC))
			event->has_descriptor = false;
		lose_ring(model, event);
		release_event(model, event);
	}
	model->tasks[process].has_vague_pinning = false;
}

static void exit_task(struct model *model, int task, bool with_process)
{
	int process = model->tasks[task].process, threads = 0;

	for_each(other, model->tasks, TASK_SLOTS)
		threads += other->is_alive && !other->is_worker && other->process == process;
	if (!with_process && threads > 1) {
		end_task(model, task);
		return;
	}
	if (!with_process)
		deliver_hits(model, task, ENTERING_EXIT, EXACTLY(1));
	end_threads(model, process, 0);
	drop_holdings(model, process, false);
}

/* As far as the new name. */
static void begin_exec(struct model *model, int task)
{
	int process = model->tasks[task].process;

	deliver_hits(model, task, ENTERING_EXEC, EXACTLY(1));
	end_threads(model, process, task);
	/* A thread takes over the number of its process, in a closed event's samples too. */
	for_each(event, model->events + 1, model->highest_event)
		event->has_vague_tasks |= task != process;
	for_each_live(event, model) {
		struct instance *instance = &event->in[task];

		/* The old program's mappings go first, and its descriptors last. */
		if (event->process == process)
			lose_ring(model, event);
		if (!instance->exists)
			continue;
		if (instance->awaits_exec ||
		    (event->may_be_swapped && FLAGGED(event, ENABLE_ON_EXEC))) {
			instance->is_on = event->may_be_swapped && event->has_seen_exec &&
							  instance->is_on != YES ?
						  MAYBE :
						  YES;
			/* It may have run out on the way here, and not yet stopped. */
			instance->runs_out = both(instance->runs_out, MAYBE);
		}
		instance->awaits_exec = false;
		event->has_seen_exec = true;
		event->awaits_exec &= task != (int)event->opening.with[TASK];
	}
	/* No order is promised, so a sibling may outlast the leader that held it back. */
	for_each_live(event, model)
		if (leaves_at_exec(event, task) &&
		    event->in[task].leader == NUMBER_OF(event, model))
			remove_at_exec(model, event, task);
	pass_time(model, task, ENDLESS);
	for_each_live(event, model)
		if (leaves_at_exec(event, task))
			remove_at_exec(model, event, task);
	model->tasks[task].has_new_program = true;
	deliver_hits(model, task, RENAMING, EXACTLY(1));
	announce(model, task, SEEN_EXEC_NAMES, EXACTLY(1), BIT(COMM), 0);
}

static void exec(struct model *model, int task)
{
	begin_exec(model, task);
	deliver_hits(model, task, LEAVING_EXEC, EXACTLY(1));
	pass_time(model, task, ENDLESS);
	drop_holdings(model, model->tasks[task].process, true);
}

/* Its own events must not see the new program, which exits at once. Those of a CPU may. */
static void exit_by_setgid(struct model *model, int task)
{
	static const enum source sources[] = { LEAVING_EXEC, ENTERING_EXIT, EXITING };

	begin_exec(model, task);
	pass_time(model, task, ENDLESS);
	end_task(model, task);
	for_each(source, sources, COUNT_OF(sources))
		deliver_hits(model, task, *source, RANGE(0, 1));
	announce(model, task, SEEN_EXITS, RANGE(0, 1), BIT(TASK_RECORDS), NAME_OR_MAPPING_BITS);
	drop_holdings(model, model->tasks[task].process, false);
}

static void move(struct model *model, int task, enum place cpu)
{
	if (model->tasks[task].cpu == cpu)
		return;
	model->tasks[task].cpu = cpu;
	deliver_hits(model, task, MIGRATING, EXACTLY(1));
}

/* Its events leave it and their groups for good. Its tasks may pass over any CPU on their way. */
static void take_offline(struct model *model)
{
	model->is_offline = true;
	for_each_live(event, model) {
		event->was_unplugged |=
			!follows_task(event) && event->opening.with[CPU] == SECOND_CPU;
		event->has_vague_group |= event->was_unplugged;
		event->due[SEEN_CPUS].most = ENDLESS;
	}
	for (int task = 1; task < TASK_SLOTS; task++) {
		if (!model->tasks[task].is_alive || model->tasks[task].cpu != SECOND_CPU)
			continue;
		deliver_hits(model, task, MIGRATING, ANY_NUMBER);
		model->tasks[task].cpu = FIRST_CPU;
		deliver_hits(model, task, MIGRATING, ANY_NUMBER);
	}
}

static void follow_task(struct model *model, const struct step *step, int task)
{
	uint64_t amount = step->with[AMOUNT];

	switch (step->verb) {
	case DO_PRCTL:
		for_each_live(event, model)
			if (event->opener == task)
				switch_event(model, event, event->has_vague_group ? MAYBE : YES,
					     amount ? YES : NO);
		break;
	case DO_WORK:
		work(model, task, amount);
		take_time(model, task);
		break;
	case DO_SPIN:
		spend_time(model, task, amount);
		if (amount)
			trace_spin(model, task);
		take_time(model, task);
		break;
	case DO_MAP_FILE:
		/* Linux looks for mappings only while some event has mmap or mmap_data. */
		announce(model, task, SEEN_MAPPINGS, EXACTLY(1),
			 BIT(OPTS(step, AS_DATA) ? MMAP_DATA : MMAP),
			 OPTS(step, AS_DATA) ? 0 : BIT(MMAP2));
		break;
	case DO_FORK:
	case DO_THREAD:
	case DO_WORKER:
		create(model, task, step);
		break;
	case DO_EXEC:
		exec(model, task);
		break;
	case DO_EXIT:
	case DO_KILL:
		if (step->verb == DO_EXIT && OPTS(step, BY_SETGID))
			exit_by_setgid(model, task);
		else
			exit_task(model, task, step->verb == DO_KILL);
		break;
	case DO_MOVE:
		move(model, task, step->with[CPU]);
		break;
	case DO_ENTER:
		for_each(thread, model->tasks, TASK_SLOTS)
			if (thread->is_alive && thread->process == model->tasks[task].process)
				thread->cgroup = (int)step->with[CGROUP];
		break;
	default:
		break;
	}
}

static void follow_machine(struct model *model, const struct step *step,
			   const struct answer *answer)
{
	if (step->verb == DO_NAP) {
		for (int task = 1; task < TASK_SLOTS; task++)
			model->tasks[task].is_asleep |= answer->sleepers >> task & 1;
		spend_time(model, 0, step->with[AMOUNT]);
	} else if (step->verb == DO_PARANOID) {
		model->paranoid = (int)step->with[AMOUNT];
	} else if (step->verb == DO_RATE) {
		model->rate = step->with[AMOUNT];
		for_each_live(event, model)
			event->is_held_to_a_tick &= model->rate <= LOWEST_HZ;
	} else if (step->verb == DO_OFFLINE) {
		take_offline(model);
	} else {
		model->is_offline = false;
	}
}

static bool stirs_all(const struct step *step)
{
	return (step->verb >= DO_FORK && step->verb <= DO_KILL) || step->verb == DO_OFFLINE ||
	       step->verb == DO_ONLINE;
}

void model_step(struct model *model, const struct step *step, const struct answer *answer)
{
	for (int task = 1; task < TASK_SLOTS; task++)
		model->tasks[task].is_asleep &= !stirs_all(step) && task != answer->actor;
	for_each_live(event, model)
		event->may_burst |= event->has_new_period && model->rate < RATE_BEYOND_WORK;
	note_patterns(model, step, answer->actor);
	pass_time(model, answer->actor, stirs_all(step) ? ENDLESS : answer->stray_faults);
	if (!answer->was_skipped && step->verb <= DO_ASYNC)
		follow_call(model, step, answer);
	else if (!answer->was_skipped && !answer->error && step->verb < DO_NAP)
		follow_task(model, step, answer->actor);
	else if (!answer->was_skipped && step->verb >= DO_NAP)
		follow_machine(model, step, answer);
	note_patterns(model, step, answer->actor);
}

/* A step's stray faults may have come before what it observed, or after. */
void model_settle(struct model *model, const struct step *step, const struct answer *answer)
{
	pass_time(model, answer->actor, stirs_all(step) ? ENDLESS : answer->stray_faults);
	for_each_live(event, model) {
		for_each(instance, event->in, TASK_SLOTS) {
			instance->is_on = both(instance->is_on, YES - instance->runs_out);
			instance->runs_out = NO;
		}
	}
}
