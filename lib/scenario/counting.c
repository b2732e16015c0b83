// SPDX-License-Identifier: GPL-2.0
/* The model: which events see what happens, and what each then owes. */
#include "promises.h"

/* A timer may be a tick or two late, and a hardware model's too. */
#define SURELY_SAMPLED_MS 30
#define TURNS_TO_BE_SURE 4

enum mode { IN_USER, IN_KERNEL, IN_EITHER };

static const struct nature {
	enum source source;
	enum mode mode;
	bool is_ours_alone; /* no other task on the machine causes it */
} natures[NR_KINDS] = {
	[KIND_DUMMY] = { NOTHING, IN_EITHER, true },
	[KIND_FAULTS] = { FAULTING, IN_USER, false },
	[KIND_MINOR_FAULTS] = { FAULTING, IN_USER, false },
	[KIND_MAJOR_FAULTS] = { CHANCE, IN_EITHER, false },
	[KIND_SWITCHES] = { SWITCHING, IN_KERNEL, false },
	[KIND_CGROUP_SWITCHES] = { CHANCE, IN_KERNEL, false },
	[KIND_MIGRATIONS] = { MIGRATING, IN_KERNEL, false },
	[KIND_ALIGNMENT_FAULTS] = { CHANCE, IN_EITHER, false },
	[KIND_EMULATION_FAULTS] = { CHANCE, IN_EITHER, false },
	[KIND_BPF_OUTPUT] = { NOTHING, IN_EITHER, true },
	[KIND_CPU_CLOCK] = { TIME, IN_EITHER, false },
	[KIND_TASK_CLOCK] = { TIME, IN_EITHER, false },
	[KIND_RENAMES] = { RENAMING, IN_KERNEL, false },
	[KIND_CALL_ENTRIES] = { CALLING, IN_USER, true },
	[KIND_CALL_EXITS] = { CALLING, IN_USER, true },
	[KIND_CLOSES] = { CLOSING, IN_USER, false },
	[KIND_EXEC_ENTRIES] = { ENTERING_EXEC, IN_USER, false },
	[KIND_EXIT_ENTRIES] = { ENTERING_EXIT, IN_USER, false },
	[KIND_EXECS] = { LEAVING_EXEC, IN_KERNEL, false },
	[KIND_FORKS] = { FORKING, IN_KERNEL, false },
	[KIND_EXITS] = { EXITING, IN_KERNEL, false },
	[KIND_RUNTIME] = { CHANCE, IN_KERNEL, false },
	[KIND_WAKINGS] = { CHANCE, IN_KERNEL, false },
	[KIND_SYNTHETIC] = { NOTHING, IN_KERNEL, true },
	[KIND_NAMED_KPROBE] = { CALLING, IN_KERNEL, true },
	[KIND_SWITCH_KPROBE] = { CHANCE, IN_KERNEL, false },
	[KIND_KPROBE] = { CALLING, IN_KERNEL, true },
	[KIND_KRETPROBE] = { CALLING, IN_KERNEL, true },
	[KIND_UPROBE] = { PROBED_FUNCTION, IN_USER, true },
	[KIND_URETPROBE] = { PROBED_FUNCTION, IN_USER, true },
	[KIND_WATCHPOINT] = { WATCHED_MEMORY, IN_USER, true },
	[KIND_BREAKPOINT] = { WATCHED_FUNCTION, IN_USER, true },
	[KIND_COUNTER] = { TIME, IN_EITHER, false },
	[KIND_TRACER] = { CHANCE, IN_EITHER, false },
};

static enum kind kind_of(const struct event_state *event)
{
	return event->opening.with[KIND];
}

enum truth both(enum truth first, enum truth second)
{
	return first < second ? first : second;
}

static enum truth surely(bool holds)
{
	return holds ? YES : MAYBE;
}

static uint64_t sum_of(uint64_t first, uint64_t second)
{
	return first + second < first ? ENDLESS : first + second;
}

void add_range(struct range *sum, enum truth happens, struct range more)
{
	sum->least = sum_of(sum->least, happens == YES ? more.least : 0);
	sum->most = sum_of(sum->most, happens ? more.most : 0);
}

bool is_tracing_kind(enum kind kind)
{
	return kind >= KIND_RENAMES && kind <= KIND_URETPROBE;
}

bool is_clock_kind(enum kind kind)
{
	return kind == KIND_CPU_CLOCK || kind == KIND_TASK_CLOCK;
}

bool is_timed_kind(enum kind kind)
{
	return TIMED_KINDS & BIT(kind);
}

bool follows_task(const struct event_state *event)
{
	return event->opening.with[TASK] && !event->opening.with[CGROUP];
}

bool has_children(const struct event_state *event)
{
	for (uint64_t task = 1; task < TASK_SLOTS; task++)
		if (event->in[task].exists && task != event->opening.with[TASK])
			return true;
	return false;
}

bool may_throttle(const struct event_state *event)
{
	return event->period &&
	       (is_timed_kind(kind_of(event)) || FLAGGED(event, FREQ) || event->may_burst);
}

bool has_side_band(const struct event_state *event)
{
	return is_tracer_event(event) ||
	       event->opening.with[ATTR_BITS] &
		       (BIT(MMAP) | BIT(MMAP2) | BIT(MMAP_DATA) | BIT(COMM) | BIT(TASK_RECORDS) |
			BIT(INHERIT_STAT) | BIT(CONTEXT_SWITCH) | BIT(NAMESPACES) | BIT(KSYMBOL) |
			BIT(BPF_EVENT) | BIT(CGROUP_RECORDS) | BIT(TEXT_POKE) | BIT(DEFER_OUTPUT));
}

/* Only some counters may be precise, and all share the one filter of branches. */
bool is_scarce(const struct model *model, const struct step *opening)
{
	return opening->with[KIND] == KIND_COUNTER &&
	       ((opening->with[PRECISE_IP] && model->facts->max_precise) ||
		(opening->with[SAMPLE_TYPE] & PERF_SAMPLE_BRANCH_STACK));
}

int counters_in_group(const struct model *model, int leader)
{
	int count = 0;

	for_each_live(event, model)
		count += event->leader == leader && kind_of(event) == KIND_COUNTER;
	return count;
}

static int slot_for(const struct event_state *event, int task)
{
	return follows_task(event) ? task : 0;
}

static enum truth is_on_cpu(const struct model *model, const struct event_state *event, int task)
{
	enum place cpu = event->opening.with[CPU];

	if (cpu && model->tasks[task].is_worker)
		return MAYBE;
	return !cpu || cpu == model->tasks[task].cpu ? YES : NO;
}

/* Whether it is for that task, wherever its time passes. The inner cgroup lies in the outer. */
static enum truth is_for(const struct model *model, const struct event_state *event, int task)
{
	if (!event->in[slot_for(event, task)].exists ||
	    model->tasks[task].cgroup < (int)event->opening.with[CGROUP])
		return NO;
	return follows_task(event) ? YES : is_on_cpu(model, event, task);
}

static enum truth is_enabled(const struct model *model, const struct event_state *event, int slot)
{
	const struct event_state *leader = &model->events[event->in[slot].leader];
	/* A leader that has been refreshed may stop at any moment. */
	bool is_steady = !event->in[slot].runs_out && !event->was_unplugged &&
			 !leader->may_be_in_error &&
			 (leader == event || (!leader->limit.most && !leader->in[slot].runs_out));

	if (event->is_vague)
		return MAYBE;
	return both(both(event->in[slot].is_on, leader->in[slot].is_on), surely(is_steady));
}

struct rivals {
	int counters, groups;
	bool has_priority, has_exclusive; /* some group goes first; some shares with none */
	bool has_scarce;
};

/* All that want the core PMU where @event does. */
static struct rivals rivals_of(const struct model *model, const struct event_state *event, int slot)
{
	struct rivals rivals = { 0 };

	for_each_live(other, model) {
		bool is_there = !slot || other->in[slot_for(other, slot)].exists;

		if (!other->is_in_hardware_group || !is_there)
			continue;
		rivals.counters += kind_of(other) == KIND_COUNTER;
		rivals.groups +=
			other->leader == NUMBER_OF(other, model) || other->may_differ_in_children;
		rivals.has_scarce |= is_scarce(model, &other->opening);
		rivals.has_exclusive |= FLAGGED(other, EXCLUSIVE);
		rivals.has_priority |=
			FLAGGED(other, PINNED) || follows_task(other) != follows_task(event);
	}
	return rivals;
}

static bool is_contended(const struct model *model, const struct event_state *event, int slot)
{
	struct rivals rivals;

	if (!event->is_in_hardware_group)
		return false;
	rivals = rivals_of(model, event, slot);
	return rivals.has_exclusive ||
	       rivals.counters > (rivals.has_scarce ? 1 : model->facts->free_counters);
}

static bool group_may_throttle(const struct model *model, const struct event_state *event, int slot)
{
	for_each_live(other, model)
		if (other->in[slot].exists && other->in[slot].leader == event->in[slot].leader &&
		    may_throttle(other))
			return true;
	return false;
}

/* Whether an enabled event gets onto its PMU. */
static enum truth gets_turn(const struct model *model, const struct event_state *event, int task)
{
	return both(is_on_cpu(model, event, task),
		    surely(!is_contended(model, event, slot_for(event, task)) && !event->is_late));
}

static enum truth lets_through(const struct event_state *event, enum mode mode)
{
	bool is_counter = kind_of(event) == KIND_COUNTER;

	if (is_counter && (FLAGGED(event, EXCLUDE_USER) || FLAGGED(event, EXCLUDE_HOST)))
		return MAYBE;
	if (mode == IN_KERNEL && FLAGGED(event, EXCLUDE_KERNEL))
		return NO;
	/* Tracepoints have never heeded this flag. */
	if (mode == IN_USER && FLAGGED(event, EXCLUDE_USER))
		return is_tracing_kind(kind_of(event)) ? MAYBE : NO;
	return event->passes_filter;
}

void put_records(struct model *model, struct event_state *event, enum quantity quantity,
		 struct range records)
{
	struct event_state *owner = &model->events[event->ring];

	if (!records.most || !event->ring || !owner->pages)
		return;
	event->has_overflowed = true;
	add_range(&owner->due[SEEN_ACCOUNTED], YES, records);
	if (owner->is_paused) {
		add_range(&event->due[SEEN_LOST], YES, records);
		owner->owes_report = true;
		owner->has_written = false;
		return;
	}
	owner->has_written |= records.least > 0;
	add_range(&event->due[quantity], YES, records);
	if (quantity == SEEN_SAMPLES)
		add_range(&owner->samples, YES, records);
}

static uint64_t overflows_in(uint64_t hits, uint64_t until, uint64_t period)
{
	return hits == ENDLESS ? ENDLESS : hits < until ? 0 : 1 + (hits - until) / period;
}

static struct range overflow(struct event_state *event, struct instance *instance,
			     struct range hits)
{
	struct range *until = &instance->until_overflow;
	uint64_t period = instance->period;
	struct range overflows = RANGE(overflows_in(hits.least, until->most, period),
				       overflows_in(hits.most, until->least, period));

	if (hits.least == hits.most && until->least == until->most)
		*until = EXACTLY(until->least + overflows.least * period - hits.least);
	else if (!overflows.most)
		*until = RANGE(until->least - hits.most, until->most - hits.least);
	else
		*until = RANGE(1, until->most > period ? until->most : period);
	if (is_timed_kind(kind_of(event)) || FLAGGED(event, FREQ) || event->has_vague_period)
		return ANY_NUMBER;
	/* Swapped events take their phases along, so each task may fall one short, or gain one. */
	if (event->may_be_swapped && period > 1)
		overflows = RANGE(hits.least / period, overflows_in(hits.most, 1, period));
	/* A software event that reports its period takes a sample at every hit. */
	if (event->opening.with[SAMPLE_TYPE] & PERF_SAMPLE_PERIOD)
		overflows.most = hits.most;
	/* A new period counts as due, beside whatever was due of the old one. */
	if (instance->has_new_period)
		overflows.most = sum_of(hits.most, 1);
	instance->has_new_period &= overflows.least < 2;
	return overflows;
}

/* It stops only at the next interrupt, so a few more hits may get in. */
static void use_up_limit(struct event_state *event, struct instance *instance, struct range *hits,
			 struct range *overflows)
{
	struct range *limit = &event->limit;
	uint64_t sure = limit->least ?: 1;

	if (overflows->most >= sure) {
		instance->runs_out = limit->least && overflows->least >= limit->most ? YES : MAYBE;
		instance->until_overflow = RANGE(1, instance->period);
		overflows->least = overflows->least < sure ? overflows->least : sure;
		hits->least = overflows->least;
	}
	*limit =
		RANGE(excess(limit->least, overflows->most), excess(limit->most, overflows->least));
}

static int traps_in(const struct model *model, int task)
{
	int count = 0;

	for_each_live(event, model)
		count += event->in[task].exists && FLAGGED(event, SENDS_SIGTRAP);
	return count;
}

static void note_origin(const struct model *model, struct event_state *event, int task,
			bool is_sure)
{
	const struct task_state *state = &model->tasks[task];
	bool is_alone = natures[kind_of(event)].is_ours_alone ||
			(follows_task(event) && kind_of(event) != KIND_WAKINGS);
	enum place cpu = event->opening.with[CPU] ?: state->is_worker ? ANY_CPU : state->cpu;

	event->due[SEEN_TASKS].most |= is_alone ? BIT(task) : ENDLESS;
	event->due[SEEN_CPUS].most |=
		cpu && (is_alone || !follows_task(event)) ? BIT(cpu) : ENDLESS;
	if (is_sure && event->ring && !model->events[event->ring].is_paused &&
	    (event->opening.with[SAMPLE_TYPE] & PERF_SAMPLE_TID))
		event->due[SEEN_TASKS].least |= BIT(task);
}

static void take_overflows(struct model *model, struct event_state *event, int task,
			   struct range overflows)
{
	if (!overflows.most)
		return;
	event->has_overflowed = true;
	note_origin(model, event, task, overflows.least);
	put_records(model, event, SEEN_SAMPLES, overflows);
	if (event->is_async && overflows.least)
		event->due[SEEN_SIGNALS].least = 1;
	/* Two signals at once become one, and an exec or an exit takes its own along. */
	if (FLAGGED(event, SENDS_SIGTRAP))
		add_range(&event->due[SEEN_TRAPS],
			  surely(traps_in(model, task) == 1 &&
				 (natures[kind_of(event)].source <= WATCHED_MEMORY ||
				  natures[kind_of(event)].source == TIME)),
			  overflows);
}

static void count_hits(struct model *model, struct event_state *event, int task, struct range hits)
{
	struct instance *instance = &event->in[slot_for(event, task)];
	struct range overflows = EXACTLY(0);

	if (!hits.most)
		return;
	if (event->period)
		overflows = overflow(event, instance, hits);
	if (event->limit.most)
		use_up_limit(event, instance, &hits, &overflows);
	add_range(&event->due[SEEN_COUNT], YES, hits);
	add_range(&instance->count, YES, hits);
	take_overflows(model, event, task, overflows);
}

static enum truth runs_in(const struct model *model, const struct event_state *event, int task)
{
	enum truth is_there = is_for(model, event, task);

	return is_there ? both(both(is_there, is_enabled(model, event, slot_for(event, task))),
			       gets_turn(model, event, task)) :
			  NO;
}

/* Where the hardware steps over a watched access, a signal just then makes it count twice. */
static struct range on_breakpoint(const struct model *model, const struct event_state *event,
				  int task, struct range times)
{
	const uint64_t *with = event->opening.with;

	if (kind_of(event) == KIND_WATCHPOINT)
		times = EXACTLY(with[BP_LEN] * __builtin_popcountll(with[BP_TYPE]));
	if (kind_of(event) == KIND_WATCHPOINT ? with[BP_TYPE] > 3 :
						model->tasks[task].has_new_program)
		times.least = 0;
	if ((model->facts->watches_one_word && with[BP_OFFSET] + with[BP_LEN] > 8) ||
	    (model->facts->misses_user_watchpoints &&
	     (FLAGGED(event, EXCLUDE_KERNEL) || FLAGGED(event, EXCLUDE_HV))))
		times.least = 0;
	for_each_live(other, model)
		if (model->facts->reports_one_watchpoint && other != event &&
		    kind_of(other) == KIND_WATCHPOINT && kind_of(event) == KIND_WATCHPOINT)
			return RANGE(0, traps_in(model, task) ? ENDLESS : 2 * WATCHED_BYTES);
	return RANGE(times.least, traps_in(model, task) || event->is_vague ? ENDLESS : times.most);
}

/* That emulator feeds the counter that starts first, which in a group is the leader's. */
static bool may_starve(const struct model *model, const struct event_state *event, int task)
{
	if (!model->facts->feeds_one_counter || kind_of(event) != KIND_COUNTER)
		return false;
	for_each_live(other, model)
		if (other != event && kind_of(other) == KIND_COUNTER &&
		    other->leader != NUMBER_OF(event, model) && runs_in(model, other, task))
			return true;
	return false;
}

void deliver_hits(struct model *model, int task, enum source source, struct range times)
{
	for_each_live(event, model) {
		const struct nature *nature = &natures[kind_of(event)];
		struct range hits = EXACTLY(0);
		enum truth counts;

		if (nature->source != source)
			continue;
		counts = both(runs_in(model, event, task), lets_through(event, nature->mode));
		if (counts && (group_may_throttle(model, event, slot_for(event, task)) ||
			       may_starve(model, event, task) ||
			       (is_clock_kind(kind_of(event)) && model->facts->clock_grain_ns)))
			counts = MAYBE;
		add_range(&hits, counts,
			  source == WATCHED_MEMORY || source == WATCHED_FUNCTION ?
				  on_breakpoint(model, event, task, times) :
				  times);
		count_hits(model, event, task, hits);
	}
}

/* Records about a task go to an enabled event, though it may not be on its PMU. */
void announce(struct model *model, int task, enum quantity quantity, struct range records,
	      uint64_t asked_by, uint64_t implied_by)
{
	for_each_live(event, model) {
		uint64_t bits = event->opening.with[ATTR_BITS];
		int slot = slot_for(event, task);
		struct range owed = EXACTLY(0);
		enum truth is_told =
			both(is_for(model, event, task), is_on_cpu(model, event, task));

		if (!is_told || !(bits & (asked_by | implied_by)) ||
		    (!event->in[slot].is_on && !event->is_vague))
			continue;
		/* A cgroup's event has already stopped when its task has gone. */
		if (!(bits & asked_by) || is_enabled(model, event, slot) != YES ||
		    event->limit.most ||
		    (!slot && quantity == SEEN_NAMESPACES &&
		     has_pattern(model, NO_CPU_NAMESPACES)) ||
		    (event->opening.with[CGROUP] && quantity >= SEEN_EXITS))
			is_told = MAYBE;
		add_range(&owed, is_told, records);
		put_records(model, event, quantity, owed);
	}
}

/* What may come beside the work: never surely, and mostly without limit. */
static uint64_t stray_hits(const struct model *model, const struct event_state *event, int task,
			   uint64_t faults)
{
	const struct nature *nature = &natures[kind_of(event)];

	if (may_count_sigreturn(model, event))
		return ENDLESS;
	if (nature->is_ours_alone ||
	    !lets_through(event, nature->source == FAULTING ? IN_EITHER : nature->mode))
		return 0;
	if (!task || model->tasks[task].is_worker || nature->source >= SWITCHING)
		return ENDLESS;
	if (nature->source == FAULTING)
		return traps_in(model, task) || !follows_task(event) ? ENDLESS : faults;
	return 0;
}

static void pass_time_in(struct model *model, struct event_state *event, int task, uint64_t faults)
{
	int slot = slot_for(event, task);
	bool is_waking = kind_of(event) == KIND_WAKINGS;
	enum truth turn = task ? gets_turn(model, event, task) :
				 surely(!is_contended(model, event, 0) && !event->is_late);

	if (has_side_band(event) && event->in[slot].is_on) {
		event->due[SEEN_CPUS].most |=
			event->opening.with[CPU] ? BIT(event->opening.with[CPU]) : ENDLESS;
		put_records(model, event, SEEN_SWITCHES,
			    FLAGGED(event, CONTEXT_SWITCH) ? ANY_NUMBER : EXACTLY(0));
		event->has_overflowed = true;
	}
	if (!is_enabled(model, event, slot))
		return;
	event->may_log_throttling |= group_may_throttle(model, event, slot);
	event->may_be_in_error |= FLAGGED(event, PINNED) && is_contended(model, event, slot);
	event->may_have_waited |= turn != YES || event->was_unplugged || event->is_vague;
	event->due[SEEN_ENABLED].most = ENDLESS;
	if (turn)
		event->due[SEEN_RUNNING].most = ENDLESS;
	/* A waking counts for the task that is woken, on the CPU of the one that wakes it. */
	if (turn || is_waking)
		count_hits(model, event, task, RANGE(0, stray_hits(model, event, task, faults)));
}

void pass_time(struct model *model, int actor, uint64_t faults)
{
	trace_meanwhile(model);
	for_each_live(event, model) {
		if (!follows_task(event) && !event->opening.with[CGROUP]) {
			pass_time_in(model, event, 0, ENDLESS);
			continue;
		}
		for (int task = 1; task < TASK_SLOTS; task++)
			if (model->tasks[task].has_begun && !model->tasks[task].is_asleep &&
			    is_for(model, event, task))
				pass_time_in(model, event, task,
					     task == actor || faults == ENDLESS ? faults : 0);
	}
}

/* Groups that share the counters fairly must each get a turn, given time. */
static bool surely_rotates(const struct model *model, const struct event_state *event, int task,
			   uint64_t ms)
{
	int slot = slot_for(event, task);
	struct rivals rivals = rivals_of(model, event, slot);

	return stage->rotates_fast && !rivals.has_priority && !rivals.has_exclusive &&
	       !rivals.has_scarce && !event->is_late && is_on_cpu(model, event, task) == YES &&
	       !event->may_differ_in_children &&
	       counters_in_group(model, event->leader) <= model->facts->free_counters &&
	       ms >= (uint64_t)TURNS_TO_BE_SURE * ROTATION_MS * rivals.groups;
}

static bool surely_samples(const struct model *model, const struct event_state *event, uint64_t ms)
{
	uint64_t excluding =
		BIT(EXCLUDE_USER) | BIT(EXCLUDE_KERNEL) | BIT(EXCLUDE_HOST) | BIT(FREQ);

	/* POWER drops the samples whose source is no load or store. */
	if (kind_of(event) == KIND_COUNTER &&
	    (!model->facts->counter_samples ||
	     (event->opening.with[SAMPLE_TYPE] & PERF_SAMPLE_DATA_SRC) ||
	     event->opening.with[PRECISE_IP]))
		return false;
	return natures[kind_of(event)].source == TIME && event->period &&
	       event->period <= NS_IN_MS && !event->has_vague_period && ms >= SURELY_SAMPLED_MS &&
	       !(event->opening.with[ATTR_BITS] & excluding) && !event->limit.most &&
	       event->leader == NUMBER_OF(event, model) && model->rate == model->facts->rate;
}

/* Task 0 stands for a time in which only CPU-wide events are sure to run. */
void spend_time(struct model *model, int task, uint64_t ms)
{
	struct range time = RANGE(excess(ms * NS_IN_MS * 3 / 4, model->facts->clock_grain_ns), 0);

	for_each_live(event, model) {
		bool is_cpu_wide = !follows_task(event) && !event->opening.with[CGROUP];
		int slot = slot_for(event, task);

		if ((!is_cpu_wide && is_for(model, event, task) != YES) ||
		    is_enabled(model, event, slot) != YES || event->limit.most)
			continue;
		add_range(&event->due[SEEN_ENABLED], YES, time);
		if (is_cpu_wide ? !is_contended(model, event, 0) && !event->is_late :
				  gets_turn(model, event, task) == YES)
			add_range(&event->due[SEEN_RUNNING], YES, time);
		else if (task && !model->facts->clock_grain_ns &&
			 surely_rotates(model, event, task, ms))
			event->due[SEEN_RUNNING].least++;
		if (task && runs_in(model, event, task) == YES && surely_samples(model, event, ms))
			take_overflows(model, event, task, RANGE(1, ENDLESS));
	}
}
