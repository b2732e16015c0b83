// SPDX-License-Identifier: GPL-2.0
/*
 * Makes a scenario of a theme. One event has the theme's properties, and a few others are like it.
 * Each step is followed by work for the events to count, and by a look at what it has changed.
 */
#include <string.h>
#include <time.h>

#include "features.h"

#define MAIN 1
#define MAX_COMPANIONS 3
#define MAX_AIMED_SPINS 2
#define COUNTER_PERIOD (1 << 18)
#define CLOCK_PERIOD 700000
#define LONG_SPIN_MS 30
#define ROTATING_SPIN_MS 24
/* Over many rotations, time that goes to the wrong group would even out. */
#define SHORT_TURNS 2
#define THROTTLED_SPIN_MS 16
/* About as many as an open or a fork makes. */
#define ALLOCATIONS_IN_OPEN 8
#define ALLOCATIONS_IN_FORK 32
/* Kept for the looks at the end. */
#define RESERVED_STEPS (2 * EVENT_SLOTS)
#define TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define MAPPING_BITS (BIT(MMAP) | BIT(MMAP2) | BIT(MMAP_DATA) | BIT(BUILD_ID))
#define FAMILY_BITS (BIT(INHERIT) | BIT(TASK_RECORDS) | BIT(NAMESPACES))
#define EXEC_BITS (BIT(ENABLE_ON_EXEC) | BIT(REMOVED_ON_EXEC) | BIT(COMM_EXEC))
#define SIDE_BAND_BITS                                                                          \
	(MAPPING_BITS | BIT(COMM) | BIT(TASK_RECORDS) | BIT(CONTEXT_SWITCH) | BIT(NAMESPACES) | \
	 BIT(DEFER_OUTPUT))
#define RECORD_BITS                                                                  \
	(SIDE_BAND_BITS | BIT(INHERIT_STAT) | BIT(WRITE_BACKWARD) | BIT(WATERMARK) | \
	 BIT(SAMPLE_ID_ALL))

#define PICK(...) \
	((const uint64_t[]){ __VA_ARGS__ })[below(COUNT_OF(((uint64_t[]){ __VA_ARGS__ })))]

static struct composition {
	struct theme *theme;
	const struct facts *facts;
	struct scenario *scenario;
	uint64_t random;
	struct step openings[EVENT_SLOTS];
	bool is_open[EVENT_SLOTS], is_mapped[EVENT_SLOTS], is_crowd, has_worker;
	int nr_events, nr_spins;
	/* As far as can be told before it is played */
	struct {
		bool is_alive, is_worker, is_away;
		int process;
	} tasks[TASK_SLOTS];
	int nr_tasks, subject, spinner;
	/* The steps to come. Those of the theme say which feature they are. */
	struct planned {
		struct step step;
		int feature;
	} plan[3 * MAX_THEME];
	size_t nr_planned;
} *composition;

#define now (*composition)

static uint64_t below(uint64_t limit)
{
	return random_below(&now.random, limit);
}

static bool one_in(uint64_t chances)
{
	return !below(chances);
}

static size_t emit(struct step step)
{
	if (now.scenario->nr_steps < MAX_SCENARIO_STEPS - 1)
		now.scenario->steps[now.scenario->nr_steps++] = step;
	return now.scenario->nr_steps - 1;
}

#define EMIT(verb, ...) emit((struct step){ verb, { __VA_ARGS__ } })

static bool theme_has(enum verb verb)
{
	for_each(feature, now.theme->features, now.theme->count)
		if ((*feature)->verb == verb)
			return true;
	return false;
}

static void apply(struct step *step, feature_t feature)
{
	if (names_of(feature->argument)->is_set)
		step->with[feature->argument] |= feature->value;
	else
		step->with[feature->argument] = feature->value;
}

/* Mostly one that can be counted exactly, or else the PMU's own. */
static enum kind some_kind(void)
{
	enum kind kind;

	if (stage->kinds[KIND_COUNTER].is_there && one_in(2))
		return KIND_COUNTER;
	do
		kind = PICK(KIND_FAULTS, KIND_FAULTS, KIND_MINOR_FAULTS, KIND_RENAMES, KIND_RENAMES,
			    KIND_CALL_ENTRIES, KIND_CALL_EXITS, KIND_NAMED_KPROBE, KIND_WATCHPOINT,
			    KIND_DUMMY, KIND_TASK_CLOCK, KIND_CPU_CLOCK, KIND_EXEC_ENTRIES,
			    KIND_EXIT_ENTRIES, KIND_CLOSES);
	while (!stage->kinds[kind].is_there);
	return kind;
}

static uint64_t some_period(enum kind kind, bool is_frequency)
{
	if (is_frequency)
		return PICK(10, 100, 1000);
	if (kind == KIND_TRACER)
		return TRACER_PERIOD;
	/* A program that drops samples shows only where some are sure to come. */
	if (theme_has(DO_BPF))
		return is_timed_kind(kind) ? CLOCK_PERIOD : 1;
	if (is_timed_kind(kind))
		return (kind == KIND_COUNTER ? COUNTER_PERIOD : CLOCK_PERIOD) *
		       PICK(1, 1, 2, 1 << 20);
	/* These come only once or twice in a scenario. */
	return kind >= KIND_CLOSES && kind <= KIND_EXITS ? 1 : PICK(1, 1, 2, 3, 5, 10);
}

static void aim_watchpoint(struct step *step)
{
	bool is_odd = one_in(2);

	step->with[BP_TYPE] = one_in(12) ? below(8) : PICK(2, 2, 3, 1);
	step->with[BP_LEN] = is_odd ? below(10) : PICK(1, 2, 4, 8);
	step->with[BP_OFFSET] = is_odd ? below(8) : below(8) & -step->with[BP_LEN];
}

static void add_fields(struct step *step)
{
	uint64_t *with = step->with;

	if (with[SAMPLE_TYPE] & PERF_SAMPLE_STACK_USER)
		with[STACK_BYTES] = one_in(6) ? PICK(0, 65528, 65528, 12) : PICK(8, 64, 1024);
	if (with[SAMPLE_TYPE] & PERF_SAMPLE_BRANCH_STACK)
		with[BRANCH_TYPE] = now.facts->has_branch_stack && one_in(2) ? USER_BRANCHES :
									       PICK(8, 9, 10, 1);
	if (with[AUX_SAMPLE_SIZE] && now.facts->samples_trace) {
		with[SAMPLE_TYPE] |= PERF_SAMPLE_AUX;
		with[AUX_SAMPLE_SIZE] = PICK(1, 64, 1000, 8192);
	}
	if (with[AUX_WATERMARK])
		with[AUX_WATERMARK] = PICK(1, 8, 100, 100, 4096, 1 << 20);
	if (with[SAMPLE_TYPE] & PERF_SAMPLE_CALLCHAIN && one_in(3))
		with[ATTR_BITS] |= BIT(PICK(EXCLUDE_CALLCHAIN_KERNEL, EXCLUDE_CALLCHAIN_USER));
	if (with[MAX_STACK])
		with[SAMPLE_TYPE] |= PERF_SAMPLE_CALLCHAIN;
	if (HAS(step, USE_CLOCKID)) {
		with[CLOCK] = one_in(4) ? PICK(CLOCK_REALTIME, CLOCK_BOOTTIME, CLOCK_TAI, 3) :
					  PICK(CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW);
		with[SAMPLE_TYPE] |= PERF_SAMPLE_TIME;
	}
	if (HAS(step, WATERMARK))
		with[WAKEUP] = PICK(0, 1, 40, 200);
	else if (with[WAKEUP] || (theme_has(DO_POLL) && one_in(2)))
		with[WAKEUP] = PICK(1, 2, 5);
	if (one_in(2) || with[TASK] == ON_WORKER)
		with[SAMPLE_TYPE] |= PERF_SAMPLE_TID;
	if (one_in(2))
		with[READ_FORMAT] |= TIMES;
}

static bool acts_on_trace(const struct step *step)
{
	return stage->kinds[KIND_TRACER].is_there &&
	       (step->with[AUX_SAMPLE_SIZE] || step->with[AUX_ACTION] > STARTS_PAUSED);
}

/* Adds what its properties need, in order to open and to matter. */
static void complete(struct step *step)
{
	uint64_t *with = step->with;
	bool wants_samples = with[SAMPLE_TYPE] || with[WAKEUP] || HAS(step, FREQ) ||
			     HAS(step, SENDS_SIGTRAP) || theme_has(DO_REFRESH) ||
			     theme_has(DO_PERIOD) || theme_has(DO_BPF) || HAS(step, DEFER_OUTPUT) ||
			     with[KIND] == KIND_TRACER || acts_on_trace(step) ||
			     (with[PRECISE_IP] && now.facts->max_precise);

	if (HAS(step, ONLY_THREADS) || HAS(step, INHERIT_STAT) || (theme_has(DO_BPF) && one_in(2)))
		with[ATTR_BITS] |= BIT(INHERIT);
	if (HAS(step, DEFER_OUTPUT) && !one_in(4)) {
		with[ATTR_BITS] |= BIT(DEFER_CALLCHAIN);
		with[SAMPLE_TYPE] |= PERF_SAMPLE_CALLCHAIN;
	}
	if (with[GROUP] && one_in(2))
		with[READ_FORMAT] |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	if (with[FAILING])
		with[FAILING] += below(ALLOCATIONS_IN_OPEN);
	if (HAS(step, SENDS_SIGTRAP))
		with[ATTR_BITS] |= BIT(REMOVED_ON_EXEC);
	if (HAS(step, ENABLE_ON_EXEC) && !one_in(4))
		with[ATTR_BITS] |= BIT(DISABLED);
	if (HAS(step, BUILD_ID) || (HAS(step, MMAP2) && !one_in(4)))
		with[ATTR_BITS] |= BIT(MMAP) | BIT(MMAP2);
	if (with[AS] && !one_in(4))
		with[ATTR_BITS] |= BIT(EXCLUDE_KERNEL);
	if (with[BY] && one_in(2))
		with[OPEN_FLAGS] |= PERF_FLAG_FD_CLOEXEC;
	if (theme_has(DO_OUTPUT) || (with[OPEN_FLAGS] & PERF_FLAG_FD_OUTPUT)) {
		with[ATTR_BITS] |= BIT(SAMPLE_ID_ALL);
		with[SAMPLE_TYPE] |= PERF_SAMPLE_IDENTIFIER;
	}
	if (!with[PERIOD] && (wants_samples ? !one_in(8) : one_in(3)))
		with[PERIOD] = some_period(with[KIND], HAS(step, FREQ));
	if (with[KIND] == KIND_WATCHPOINT)
		aim_watchpoint(step);
	add_fields(step);
	if (HAS(step, INHERIT) && (with[SAMPLE_TYPE] & PERF_SAMPLE_READ) && !one_in(8))
		with[SAMPLE_TYPE] |= PERF_SAMPLE_TID;
}

static void choose_target(struct step *step)
{
	uint64_t *with = step->with;

	if (with[CGROUP])
		with[TASK] = 0;
	/* Only an event on one CPU can have both children and a ring. */
	if (!with[CPU] && (!with[TASK] || (with[ATTR_BITS] & (BIT(INHERIT) | BIT(ONLY_THREADS) |
							      BIT(INHERIT_STAT)) &&
					   !one_in(4))))
		with[CPU] = FIRST_CPU;
	/* Most tasks that take traps have asked for them themselves. */
	if (with[TASK] && (HAS(step, SENDS_SIGTRAP) ? !one_in(4) : one_in(with[AS] ? 2 : 4)))
		with[BY] = 1;
}

/* A member must match its leader in all of this. */
static void join(struct step *member, const struct step *leader)
{
	uint64_t common = BIT(INHERIT) | BIT(USE_CLOCKID);

	for (enum argument each = CPU; each <= BY; each++)
		member->with[each] = leader->with[each];
	member->with[TASK] = leader->with[TASK];
	member->with[GROUP] = leader->with[EVENT];
	member->with[CLOCK] = leader->with[CLOCK];
	member->with[ATTR_BITS] &= ~(common | BIT(PINNED) | BIT(EXCLUSIVE) |
				     (HAS(leader, INHERIT) ? 0 : BIT(ONLY_THREADS)));
	member->with[ATTR_BITS] |= leader->with[ATTR_BITS] & common;
}

static struct step *new_event(void)
{
	struct step *step = &now.openings[++now.nr_events];

	*step = (struct step){ DO_OPEN,
			       { [EVENT] = now.nr_events, [TASK] = 1, [KIND] = some_kind() } };
	return step;
}

static void plan(struct step step, int feature)
{
	size_t place = below(now.nr_planned + 1);

	/* What ends an event or a task mostly comes late. */
	if ((step.verb == DO_CLOSE || step.verb == DO_UNMAP || step.verb == DO_EXIT ||
	     step.verb == DO_KILL) &&
	    !one_in(3))
		place = now.nr_planned;
	if (now.nr_planned == COUNT_OF(now.plan))
		return;
	memmove(&now.plan[place + 1], &now.plan[place],
		(now.nr_planned++ - place) * sizeof(*now.plan));
	now.plan[place] = (struct planned){ step, feature };
}

static void plan_if(bool is_needed, enum verb verb, uint64_t options)
{
	if (is_needed)
		plan((struct step){ verb, { [OPTIONS] = options } }, -1);
}

/* Each property brings the steps that bring it out. */
static void plan_for(const struct step *opening)
{
	uint64_t bits = opening->with[ATTR_BITS];
	enum kind kind = opening->with[KIND];

	plan_if((bits & FAMILY_BITS) || kind == KIND_FORKS, PICK(DO_FORK, DO_FORK, DO_THREAD), 0);
	plan_if(((bits & EXEC_BITS) && !one_in(4)) || kind == KIND_EXECS ||
			kind == KIND_EXEC_ENTRIES,
		DO_EXEC, 0);
	plan_if(HAS(opening, INHERIT_STAT) || HAS(opening, TASK_RECORDS) || kind == KIND_EXITS ||
			kind == KIND_EXIT_ENTRIES || (HAS(opening, SENDS_SIGTRAP) && one_in(2)),
		DO_EXIT, HAS(opening, SENDS_SIGTRAP) && one_in(3) ? BIT(BY_SETGID) : 0);
	plan_if(bits & MAPPING_BITS, DO_MAP_FILE,
		(HAS(opening, MMAP_DATA) ? BIT(AS_DATA) : 0) | (one_in(3) ? BIT(ON_OVERLAY) : 0));
	plan_if(HAS(opening, DISABLED) && !one_in(4), DO_ENABLE, 0);
	plan_if(opening->with[WAKEUP], DO_POLL, 0);
	plan_if(kind == KIND_TRACER, DO_SPIN, 0);
	plan_if(HAS(opening, FREQ), DO_PERIOD, 0);
	plan_if(kind == KIND_CLOSES, DO_CLOSE, 0);
	plan_if(kind == KIND_MIGRATIONS, DO_MOVE, 0);
	plan_if(is_timed_kind(kind) && one_in(2), DO_SPIN, 0);
}

static uint64_t some_size(const struct step *opening)
{
	return opening->with[STACK_BYTES] + opening->with[AUX_SAMPLE_SIZE] > 4096 ?
		       32 :
		       PICK(1, 1, 2, 4, 4);
}

/* Such a theme comes once, and its mistake shows only if nothing else is wrong with the call. */
static bool theme_mismaps_area(void)
{
	for_each(feature, now.theme->features, now.theme->count)
		if ((*feature)->verb == DO_MAP_AUX && (*feature)->is_by_kind)
			return true;
	return false;
}

static uint64_t some_area(void)
{
	if (theme_mismaps_area())
		return 4;
	return one_in(8) ? PICK(0, 1, 3, 16) : PICK(2, 4, 8);
}

static size_t open_event(int event)
{
	const struct step *opening = &now.openings[event];
	size_t place = emit(*opening);
	bool has_records = opening->with[PERIOD] || (opening->with[ATTR_BITS] & RECORD_BITS);

	now.is_open[event] = true;
	if ((has_records || event == MAIN) && !(opening->with[OPEN_FLAGS] & PERF_FLAG_FD_OUTPUT) &&
	    !(event == MAIN && theme_has(DO_MAP)) && (!one_in(12) || theme_mismaps_area())) {
		EMIT(DO_MAP, [EVENT] = event, [AMOUNT] = some_size(opening),
		     [OPTIONS] = HAS(opening, WRITE_BACKWARD) && one_in(2) ? BIT(READ_ONLY) : 0);
		now.is_mapped[event] = true;
	}
	if (opening->with[KIND] == KIND_TRACER && !one_in(theme_has(DO_MAP_AUX) ? 2 : 12))
		EMIT(DO_MAP_AUX, [EVENT] = event, [AMOUNT] = some_area(),
		     [OPTIONS] = one_in(now.openings[MAIN].with[AUX_SAMPLE_SIZE] ? 2 : 4) ?
					 BIT(READ_ONLY) :
					 0);
	return place;
}

static int some_event(void)
{
	int event = 1 + (int)below(now.nr_events);

	return now.is_open[event] ? event : MAIN;
}

static bool can_work(int task)
{
	return now.tasks[task].is_alive && !now.tasks[task].is_worker;
}

/* Mostly the one that was last made or changed. */
static int some_task(void)
{
	int task = one_in(4) ? 1 + (int)below(now.nr_tasks) : now.subject;

	for (int tries = 0; tries < now.nr_tasks && !can_work(task); tries++)
		task = task % now.nr_tasks + 1;
	return task;
}

static void look_at(int event)
{
	EMIT(DO_READ, [EVENT] = event);
	if (now.is_mapped[event])
		EMIT(DO_DRAIN, [EVENT] = event);
}

static void choose_arguments(struct step *step, const struct step *opening)
{
	uint64_t *with = step->with;

	switch (step->verb) {
	case DO_REFRESH:
		with[AMOUNT] = PICK(1, 2, 3);
		break;
	case DO_PERIOD:
		with[PERIOD] = one_in(10) ?
				       PICK(0, BIT(63)) :
				       some_period(opening->with[KIND],
						   HAS(opening, FREQ) &&
							   !is_clock_kind(opening->with[KIND]));
		break;
	case DO_OUTPUT:
		/* Only an event with no mapping of its own can be redirected. */
		with[GROUP] = one_in(8) ? 0 : with[EVENT];
		with[EVENT] = some_event();
		if (with[EVENT] != with[GROUP] && now.is_mapped[with[EVENT]] && !one_in(8)) {
			EMIT(DO_UNMAP, [EVENT] = with[EVENT]);
			now.is_mapped[with[EVENT]] = false;
		}
		break;
	case DO_MODIFY:
		aim_watchpoint(step);
		with[ATTR_BITS] = one_in(4) ? BIT(DISABLED) : 0;
		break;
	case DO_MAP:
		with[AMOUNT] = one_in(8) ? PICK(0, 3) : some_size(opening);
		with[OPTIONS] |= one_in(16) ? BIT(PICK(PRIVATE, AT_OFFSET)) : 0;
		with[LOCK_LIMIT] = with[AS] ? PICK(0, with[AMOUNT], with[AMOUNT] + 1, 64) : 0;
		with[FAILING] += with[FAILING] ? below(ALLOCATIONS_IN_OPEN) : 0;
		now.is_mapped[with[EVENT]] = true;
		break;
	case DO_MAP_AUX:
	case DO_UNMAP_AUX:
		if (now.openings[opening->with[GROUP]].with[KIND] == KIND_TRACER)
			with[EVENT] = opening->with[GROUP];
		with[AMOUNT] = step->verb == DO_MAP_AUX ? some_area() : 0;
		with[FAILING] += with[FAILING] ? below(ALLOCATIONS_IN_OPEN) : 0;
		break;
	case DO_FILTER:
		with[AS] = with[AMOUNT] == BY_KERNEL_STRING ? AS_NOBODY : with[AS];
		if (with[AS])
			EMIT(DO_PARANOID, [AMOUNT] = with[AMOUNT] ? PICK(0, 1) : PICK(-1, 1, 2, 2));
		with[AMOUNT] = with[AMOUNT] ?: below(2);
		break;
	case DO_FORK:
		with[FAILING] += with[FAILING] ? below(ALLOCATIONS_IN_FORK) : 0;
		break;
	case DO_PAUSE:
	case DO_PRCTL:
		with[AMOUNT] = below(2);
		break;
	case DO_WORK:
		with[AMOUNT] = PICK(1, 7, 40);
		break;
	case DO_SPIN:
		with[AMOUNT] = one_in(40) ? LONG_SPIN_MS : 1;
		break;
	case DO_NAP:
		with[AMOUNT] = 1;
		break;
	case DO_RATE:
		with[AMOUNT] = PICK(LOWEST_HZ, 1000);
		break;
	default:
		break;
	}
}

static void follow_tasks(struct step *step)
{
	int task = (int)step->with[TASK], process = now.tasks[task].process;
	bool ends_process = step->verb == DO_KILL || step->verb == DO_EXEC;

	if (step->verb == DO_BUSY && !now.tasks[task].is_away) {
		EMIT(DO_MOVE, [TASK] = task, [CPU] = SECOND_CPU);
		now.tasks[task].is_away = true;
	} else if (step->verb == DO_MOVE) {
		now.tasks[task].is_away ^= true;
		step->with[CPU] = now.tasks[task].is_away ? SECOND_CPU : FIRST_CPU;
	} else if (step->verb == DO_ENTER) {
		step->with[CGROUP] = below(CGROUP_SLOTS);
	} else if (step->verb >= DO_FORK && step->verb <= DO_WORKER &&
		   now.nr_tasks < TASK_SLOTS - 1) {
		step->with[NEW_TASK] = now.subject = ++now.nr_tasks;
		now.tasks[now.subject] = now.tasks[task];
		now.tasks[now.subject].is_worker = step->verb == DO_WORKER;
		now.has_worker |= step->verb == DO_WORKER;
		now.tasks[now.subject].process = step->verb == DO_FORK ? now.subject : process;
	}
	for (int other = 1; other <= now.nr_tasks; other++)
		if (other == task ? step->verb == DO_EXIT || step->verb == DO_KILL :
				    ends_process && now.tasks[other].process == process)
			now.tasks[other].is_alive = false;
}

static size_t take_step(struct step step, int event)
{
	if (step.verb <= DO_ASYNC)
		step.with[EVENT] = event;
	else if (step.verb == DO_PRCTL)
		step.with[TASK] = now.openings[event].with[BY];
	else if (step.verb < DO_NAP)
		step.with[TASK] = some_task();
	choose_arguments(&step, &now.openings[event]);
	follow_tasks(&step);
	return emit(step);
}

/* Spins and wakes are slow, so there are few, and only where an event can tell. */
static bool may_spin(const struct step *opening)
{
	return ((opening->with[READ_FORMAT] & TIMES) ||
		(is_timed_kind(opening->with[KIND]) && opening->with[PERIOD])) &&
	       now.nr_spins++ < MAX_AIMED_SPINS;
}

static bool may_see_worker(const struct step *opening)
{
	return !opening->with[TASK] || opening->with[TASK] == ON_WORKER || HAS(opening, INHERIT);
}

static void aim_work(int event)
{
	const struct step *opening = &now.openings[event];
	int task = some_task();

	if (now.has_worker && one_in(2) && may_see_worker(opening))
		EMIT(DO_WAKE, [TASK] = task);
	if (one_in(4))
		look_at(event);
	if (one_in(is_timed_kind(opening->with[KIND]) ? 3 : 10))
		EMIT(may_spin(opening) ? DO_SPIN : DO_WORK, [TASK] = task, [AMOUNT] = 1);
	else if (!one_in(4))
		EMIT(DO_WORK, [TASK] = task, [AMOUNT] = 1 + below(6));
	/* Before the area is full, which would wake a reader too. */
	if (opening->with[AUX_WATERMARK])
		EMIT(DO_POLL, [EVENT] = event);
	if (one_in(2))
		look_at(one_in(3) ? some_event() : event);
}

/* Groups of which no two fit at once, some led by a software event. */
static void add_crowd(void)
{
	int size = now.facts->free_counters / 2 + 1;
	struct step like = now.openings[MAIN];
	bool has_children = HAS(&like, INHERIT) || one_in(2);

	now.is_crowd = true;
	/* A cgroup keeps a clock of its own, so a task without events goes into one. */
	if (!has_children && stage_has_cgroups() && now.nr_tasks < TASK_SLOTS - 1) {
		take_step((struct step){ .verb = DO_FORK }, MAIN);
		now.spinner = now.subject;
		EMIT(DO_ENTER, [TASK] = now.spinner, [CGROUP] = 1);
		like = (struct step){ DO_OPEN, { [CGROUP] = 1, [CPU] = FIRST_CPU } };
	}
	plan_if(has_children, PICK(DO_FORK, DO_THREAD), 0);
	for (int group = 0; group < 3 && now.nr_events + size + 2 < EVENT_SLOTS; group++) {
		struct step *leader = new_event();
		bool is_software = group == 1 || (group && one_in(2));

		leader->with[KIND] = is_software ? PICK(KIND_DUMMY, KIND_CPU_CLOCK) : KIND_COUNTER;
		leader->with[READ_FORMAT] = TIMES;
		join(leader, &like);
		leader->with[GROUP] = 0;
		leader->with[ATTR_BITS] |= has_children ? BIT(INHERIT) : 0;
		open_event(now.nr_events);
		for (int member = !is_software; member < size; member++) {
			struct step *sibling = new_event();

			sibling->with[KIND] = KIND_COUNTER;
			join(sibling, leader);
			open_event(now.nr_events);
		}
	}
}

/* One flag's records must come without another's help, and for a CPU as for a task. */
static void keep_one_flag(struct step *step, uint64_t flags)
{
	int bit;

	do
		bit = (int)below(NR_ATTR_BITS);
	while (!(flags & BIT(bit)));
	*step = (struct step){ DO_OPEN,
			       { [EVENT] = step->with[EVENT],
				 [KIND] = KIND_FAULTS,
				 [CPU] = FIRST_CPU,
				 [PERIOD] = bit == DEFER_OUTPUT,
				 [ATTR_BITS] = BIT(bit) } };
}

/* It has some of the main event's properties, and any that the main event could not take. */
static struct step *new_companion(const struct step *raw, feature_t rival)
{
	struct step *step = new_event();
	uint64_t asks = raw->with[ATTR_BITS] & SIDE_BAND_BITS;

	for (enum argument each = TASK; each <= BY; each++)
		if (each != KIND || one_in(3))
			step->with[each] = now.openings[MAIN].with[each];
	for (enum argument each = ATTR_BITS; each <= READ_FORMAT; each++)
		step->with[each] =
			raw->with[each] & (below(UINT64_MAX) | (one_in(2) ? below(UINT64_MAX) : 0));
	step->with[GROUP] = 0;
	/* A second tracer mostly shuts the first out. */
	if (step->with[KIND] == KIND_TRACER && !one_in(4))
		step->with[KIND] = KIND_FAULTS;
	/* A signal is most at risk when it falls due inside an exec or an exit. */
	if (HAS(step, SENDS_SIGTRAP) && stage->kinds[KIND_EXEC_ENTRIES].is_there && one_in(2))
		step->with[KIND] = PICK(KIND_EXEC_ENTRIES, KIND_EXIT_ENTRIES);
	/* A worker does nothing that can be counted, but it can be sampled. */
	if (step->with[TASK] == ON_WORKER) {
		step->with[KIND] = KIND_CPU_CLOCK;
		step->with[SAMPLE_TYPE] = raw->with[SAMPLE_TYPE];
	}
	if (rival && rival->argument != GROUP) {
		step->with[CGROUP] = rival->argument == TASK ? 0 : step->with[CGROUP];
		apply(step, rival);
		choose_target(step);
	}
	if (!rival && asks && one_in(5))
		keep_one_flag(step, asks);
	complete(step);
	return step;
}

static void set_scene(void)
{
	bool has_thread = false, has_worker = false, has_cgroup = false;

	for_each(opening, now.openings + 1, now.nr_events) {
		has_thread |= opening->with[TASK] == ON_THREAD;
		has_worker |= opening->with[TASK] == ON_WORKER;
		has_cgroup |= opening->with[CGROUP] > 0;
	}
	if (has_thread || has_worker)
		take_step((struct step){ .verb = DO_THREAD }, MAIN);
	if (has_worker)
		take_step((struct step){ .verb = DO_WORKER }, MAIN);
	if (has_cgroup && !one_in(8))
		EMIT(DO_ENTER, [TASK] = 1, [CGROUP] = PICK(1, 2, 2));
	if (now.openings[MAIN].with[CPU] == SECOND_CPU && !one_in(4))
		take_step((struct step){ .verb = DO_MOVE }, MAIN);
	for (size_t i = 0; i < now.theme->count; i++)
		if (now.theme->features[i]->verb == DO_PARANOID)
			now.theme->steps[i] =
				EMIT(DO_PARANOID, [AMOUNT] = now.theme->features[i]->value);
	if (now.openings[MAIN].with[AS] && !theme_has(DO_PARANOID))
		EMIT(DO_PARANOID, [AMOUNT] = PICK(-1, 0, 1, 2, 2));
}

/* Returns the theme's properties alone. Those that compete with an earlier one go to @rivals. */
static struct step gather(int *rivals, int *nr_rivals)
{
	struct step *main = new_event();

	for_each(feature, now.theme->features, now.theme->count)
		main->with[KIND] = (*feature)->kind ?: main->with[KIND];
	for (size_t i = 0; i < now.theme->count; i++) {
		feature_t feature = now.theme->features[i];
		struct step step = { .verb = feature->verb };
		bool is_rival = false;

		for_each(earlier, now.theme->features, i)
			is_rival |= compete(*earlier, feature);
		apply(feature->verb == DO_OPEN && !is_rival ? main : &step, feature);
		if (is_rival && *nr_rivals < MAX_COMPANIONS)
			rivals[(*nr_rivals)++] = (int)i;
		else if (is_rival)
			now.theme->steps[i] = NOT_PLAYED;
		else if (feature->verb != DO_OPEN && feature->verb != DO_PARANOID)
			plan(step, (int)i);
	}
	return *main;
}

static void open_events(const struct step *raw, const int *rivals, int nr_rivals)
{
	struct step *main = &now.openings[MAIN], *leader = NULL;
	uint64_t shape = raw->with[GROUP], wanted = below(MAX_COMPANIONS);
	int first_companion;

	for_each(rival, rivals, nr_rivals)
		shape |= now.theme->features[*rival]->argument == GROUP ? AS_SIBLING | IN_CROWD : 0;
	main->with[GROUP] = 0;
	if ((shape & AS_SIBLING) || acts_on_trace(main) ||
	    (main->with[OPEN_FLAGS] & (PERF_FLAG_FD_OUTPUT | PERF_FLAG_FD_NO_GROUP))) {
		leader = new_companion(raw, NULL);
		if (acts_on_trace(main) && !one_in(8)) {
			leader->with[KIND] = KIND_TRACER;
			leader->with[PERIOD] = TRACER_PERIOD;
		}
		join(leader, main);
		leader->with[GROUP] = 0;
		leader->with[ATTR_BITS] &= ~BIT(WRITE_BACKWARD);
		leader->with[ATTR_BITS] |=
			main->with[ATTR_BITS] & (BIT(WRITE_BACKWARD) | BIT(SAMPLE_ID_ALL));
		leader->with[SAMPLE_TYPE] |= main->with[SAMPLE_TYPE] & PERF_SAMPLE_IDENTIFIER;
		main->with[GROUP] = leader->with[EVENT];
		if (HAS(main, PINNED) || HAS(main, EXCLUSIVE))
			main->with[OPEN_FLAGS] |= shape & AS_SIBLING ? 0 : PERF_FLAG_FD_NO_GROUP;
	}
	first_companion = now.nr_events + 1;
	for (int i = 0; i < nr_rivals || i < (int)wanted; i++) {
		struct step *step =
			new_companion(raw, i < nr_rivals ? now.theme->features[rivals[i]] : NULL);

		if (one_in(2) &&
		    (i >= nr_rivals || now.theme->features[rivals[i]]->argument == KIND))
			join(step, leader ?: main);
	}
	set_scene();
	if (leader)
		open_event((int)leader->with[EVENT]);
	for (int event = first_companion; event <= now.nr_events; event++) {
		int index = event - first_companion,
		    feature = index < nr_rivals ? rivals[index] : -1;

		if (feature < 0 && !now.openings[event].with[GROUP] && one_in(2))
			open_event(event);
		else
			plan(now.openings[event], feature);
		if (one_in(2))
			plan_for(&now.openings[event]);
	}
	for (size_t i = 0, place = open_event(MAIN); i < now.theme->count; i++)
		if (now.theme->features[i]->verb == DO_OPEN && now.theme->steps[i] != NOT_PLAYED)
			now.theme->steps[i] = place;
	if (shape & IN_CROWD)
		add_crowd();
}

static void take_planned_steps(void)
{
	for_each(planned, now.plan, now.nr_planned) {
		bool is_open = planned->step.verb == DO_OPEN;
		int event = is_open   ? (int)planned->step.with[EVENT] :
			    one_in(4) ? some_event() :
					MAIN;
		size_t place = NOT_PLAYED;

		if (now.scenario->nr_steps < MAX_SCENARIO_STEPS - RESERVED_STEPS / 2) {
			place = is_open ? open_event(event) : take_step(planned->step, event);
			if (planned->step.verb != DO_BUSY && planned->step.verb != DO_NAP)
				aim_work(event);
			else
				look_at(event);
		}
		if (planned->feature >= 0)
			now.theme->steps[planned->feature] = place;
	}
}

static void look_at_all(void)
{
	for (int event = 1; event <= now.nr_events; event++)
		if (now.is_open[event] && (!now.is_crowd || !now.openings[event].with[GROUP]))
			look_at(event);
}

/* A plain leader of each PMU in turn, whose count can be told exactly. */
static int add_plain_leader(int task)
{
	struct step *step = new_event();
	enum kind kind = PICK(KIND_FAULTS, KIND_RENAMES, KIND_WATCHPOINT);

	*step = (struct step){ DO_OPEN,
			       { [EVENT] = now.nr_events,
				 [KIND] = kind,
				 [TASK] = task,
				 [BP_TYPE] = 2,
				 [BP_LEN] = 8 } };
	open_event(now.nr_events);
	return now.nr_events;
}

/* A clock that is throttled for a while, alone or in a group, and then closed. */
static void add_throttler(void)
{
	int task = some_task();
	bool is_alone = one_in(5);
	int watched = is_alone || one_in(3) ? MAIN : add_plain_leader(task);
	struct step *clock = new_event();

	clock->with[KIND] = KIND_CPU_CLOCK;
	clock->with[TASK] = task;
	clock->with[PERIOD] = CLOCK_PERIOD;
	if (!is_alone)
		join(clock, &now.openings[now.openings[watched].with[GROUP] ?: (uint64_t)watched]);
	EMIT(DO_RATE, [AMOUNT] = LOWEST_HZ);
	open_event(now.nr_events);
	EMIT(DO_SPIN, [TASK] = task, [AMOUNT] = is_alone ? THROTTLED_SPIN_MS : 2);
	look_at(now.nr_events);
	EMIT(DO_UNMAP, [EVENT] = now.nr_events);
	EMIT(DO_CLOSE, [EVENT] = now.nr_events);
	now.is_open[now.nr_events] = false;
	look_at(watched);
	EMIT(DO_WORK, [TASK] = task, [AMOUNT] = 2);
}

void compose(struct theme *theme, const struct facts *facts, uint64_t seed,
	     struct scenario *scenario)
{
	int rivals[MAX_COMPANIONS], nr_rivals = 0;
	struct step raw;

	composition = composition ?: unforked_memory(sizeof(now));
	now = (struct composition){ theme, facts, scenario, seed, .nr_tasks = 1, .subject = 1 };
	now.tasks[1].is_alive = true;
	now.tasks[1].process = 1;
	scenario->nr_steps = 0;
	raw = gather(rivals, &nr_rivals);
	choose_target(&now.openings[MAIN]);
	complete(&now.openings[MAIN]);
	if (theme->is_refused) {
		open_events(&raw, rivals, nr_rivals);
		aim_work(MAIN);
		return;
	}
	plan_for(&now.openings[MAIN]);
	plan_if(theme_has(DO_DISABLE) && one_in(2), DO_ENABLE, one_in(3) ? BIT(WHOLE_GROUP) : 0);
	plan_if(theme_has(DO_PAUSE), DO_PAUSE, 0);
	plan_if(theme_has(DO_EXEC) && one_in(4), DO_EXEC, 0);
	plan_if(theme_has(DO_OFFLINE) && one_in(2), DO_ONLINE, 0);
	open_events(&raw, rivals, nr_rivals);
	aim_work(MAIN);
	take_planned_steps();
	if (theme_has(DO_RATE) && now.nr_events < EVENT_SLOTS - 2)
		add_throttler();
	if (theme_has(DO_BPF) && is_timed_kind(now.openings[MAIN].with[KIND]))
		EMIT(DO_SPIN, [TASK] = some_task(), [AMOUNT] = LONG_SPIN_MS);
	/* With the counters shared out, it takes a while to show that each group gets its turn. */
	if (now.is_crowd) {
		if (stage->can_fail_allocations && one_in(2)) {
			int subject = now.subject;

			take_step((struct step){ DO_FORK, { [FAILING] = 1 } }, MAIN);
			now.subject = subject;
		}
		EMIT(DO_NAP, [AMOUNT] = 1);
		for (int look = 0; look <= SHORT_TURNS; look++) {
			look_at_all();
			EMIT(DO_SPIN, [TASK] = now.spinner ?: some_task(),
			     [AMOUNT] = look < SHORT_TURNS ? 2 * ROTATION_MS : ROTATING_SPIN_MS);
		}
	}
	look_at_all();
	EMIT(DO_POLL, [EVENT] = MAIN);
}
