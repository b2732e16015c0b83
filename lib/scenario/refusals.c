// SPDX-License-Identifier: GPL-2.0
/*
 * The model: which errnos a call may give. No order of checks is promised, so any reason that
 * applies may be the one that is given.
 */
#include <errno.h>
#include <time.h>

#include "probes/decode.h"
#include "promises.h"

#define TOP_BIT BIT(63)
#define USUAL_STACK_DEPTH 16
#define KNOWN_FIELDS (2 * PERF_SAMPLE_WEIGHT_STRUCT - 1)
#define KNOWN_FORMATS (2 * PERF_FORMAT_LOST - 1)
#define EXCLUDE_BITS                                                                     \
	(BIT(EXCLUDE_USER) | BIT(EXCLUDE_KERNEL) | BIT(EXCLUDE_HV) | BIT(EXCLUDE_IDLE) | \
	 BIT(EXCLUDE_HOST) | BIT(EXCLUDE_GUEST))

#define BY_DRIVER (errno_bit(EINVAL) | errno_bit(EOPNOTSUPP) | errno_bit(ENOENT))
/* Linux finds so many pages in one piece, however its memory is cut up. */
#define SURELY_CONTIGUOUS 8

struct outcomes {
	uint64_t errnos;
	bool must_fail;
};

/* What an older kernel may refuse as unknown. */
static const struct addition {
	enum argument argument;
	enum feature feature; /* the latest of them came with this */
	uint64_t bits;
} additions[] = {
	{ ATTR_BITS, SWITCH_RECORDS, BIT(USE_CLOCKID) | BIT(CONTEXT_SWITCH) },
	{ ATTR_BITS, NAMESPACE_RECORDS, BIT(WRITE_BACKWARD) | BIT(NAMESPACES) },
	{ ATTR_BITS, TEXT_POKE_RECORDS,
	  BIT(KSYMBOL) | BIT(BPF_EVENT) | BIT(CGROUP_RECORDS) | BIT(TEXT_POKE) },
	{ ATTR_BITS, SYNCHRONOUS_SIGNALS,
	  BIT(BUILD_ID) | BIT(ONLY_THREADS) | BIT(REMOVED_ON_EXEC) | BIT(SENDS_SIGTRAP) },
	{ ATTR_BITS, DEFERRED_CHAINS, BIT(DEFER_CALLCHAIN) | BIT(DEFER_OUTPUT) },
	{ SAMPLE_TYPE, WEIGHT_STRUCTS, KNOWN_FIELDS & -PERF_SAMPLE_PHYS_ADDR },
	{ READ_FORMAT, LOST_COUNTS, PERF_FORMAT_LOST },
};

static bool may_lack(const struct model *model, enum feature feature)
{
	return model->facts->release < features[feature].release;
}

enum feature newest_feature(const struct step *step)
{
	enum feature newest = ALWAYS;

	for_each(addition, additions, COUNT_OF(additions))
		if ((step->with[addition->argument] & addition->bits) &&
		    features[addition->feature].release > features[newest].release)
			newest = addition->feature;
	return newest;
}

static bool excludes_more(const struct model *model, const struct step *opening)
{
	return opening->with[ATTR_BITS] & EXCLUDE_BITS & ~model->facts->counter_flags;
}

static void refuse(struct outcomes *outcomes, enum truth applies, int error)
{
	outcomes->errnos |= applies ? errno_bit(error) : 0;
	outcomes->must_fail |= applies == YES;
}

#define MUST(condition, error) refuse(outcomes, (condition) ? YES : NO, error)
#define MAY(condition, error) refuse(outcomes, (condition) ? MAYBE : NO, error)

static void judge_rate(struct outcomes *outcomes, const struct model *model, uint64_t frequency)
{
	MUST(frequency > model->rate, EINVAL);
	/* The kernel lowers the limit by itself when interrupts are slow. */
	MAY(frequency > LOWEST_HZ, EINVAL);
}

static void judge_attributes(struct outcomes *outcomes, const struct model *model,
			     const struct step *step)
{
	const uint64_t *with = step->with;
	uint64_t type = with[SAMPLE_TYPE], weights = PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT;
	bool reads_inherited = HAS(step, INHERIT) && (type & PERF_SAMPLE_READ);

	for_each(addition, additions, COUNT_OF(additions)) {
		bool is_new = (with[addition->argument] & addition->bits) &&
			      may_lack(model, addition->feature);

		MAY(is_new, EINVAL);
		MAY(is_new && HAS(step, SENDS_SIGTRAP), E2BIG);
	}
	if (type & model->facts->doubtful_fields)
		outcomes->errnos |= errno_bit(EINVAL) | errno_bit(ENOSYS) | errno_bit(EPERM);
	MUST((with[ATTR_BITS] | type | with[READ_FORMAT]) & TOP_BIT, EINVAL);
	MUST(with[OPEN_FLAGS] >> 31, EINVAL);
	MAY(with[ATTR_BITS] >> NR_ATTR_BITS || (type & ~KNOWN_FIELDS) ||
		    (with[READ_FORMAT] & ~KNOWN_FORMATS) || with[OPEN_FLAGS] >> 4,
	    EINVAL);
	MUST((type & weights) == weights, EINVAL);
	MUST((type & PERF_SAMPLE_STACK_USER) &&
		     (with[STACK_BYTES] % 8 || with[STACK_BYTES] >= UINT16_MAX),
	     EINVAL);
	MUST((type & PERF_SAMPLE_BRANCH_STACK) &&
		     (with[BRANCH_TYPE] <= PERF_SAMPLE_BRANCH_PLM_ALL ||
		      (with[BRANCH_TYPE] & TOP_BIT)),
	     EINVAL);
	MUST(HAS(step, ONLY_THREADS) && !HAS(step, INHERIT), EINVAL);
	MUST(HAS(step, REMOVED_ON_EXEC) && HAS(step, ENABLE_ON_EXEC), EINVAL);
	MUST(HAS(step, SENDS_SIGTRAP) &&
		     (!HAS(step, REMOVED_ON_EXEC) || !with[TASK] || with[CGROUP]),
	     EINVAL);
	MUST(with[PERIOD] & TOP_BIT, EINVAL);
	if (HAS(step, FREQ))
		judge_rate(outcomes, model, with[PERIOD]);
	MUST(reads_inherited && !(type & PERF_SAMPLE_TID), EINVAL);
	MAY(reads_inherited && may_lack(model, INHERITED_READ_SAMPLES), EINVAL);
	MAY((type & PERF_SAMPLE_CALLCHAIN) && with[MAX_STACK] > USUAL_STACK_DEPTH, EOVERFLOW);
}

static void judge_aux_use(struct outcomes *outcomes, const struct model *model,
			  const struct step *step)
{
	const uint64_t *with = step->with;
	uint64_t action = with[AUX_ACTION], steering = PAUSES_TRACE | RESUMES_TRACE;
	bool follows_tracer = is_tracer_event(&model->events[with[GROUP]]) &&
			      !(with[OPEN_FLAGS] & PERF_FLAG_FD_NO_GROUP);

	/* Only a counter has such output, and no stage has both that and a tracer. */
	MUST(HAS(step, AUX_OUTPUT), EINVAL);
	MUST((with[AUX_SAMPLE_SIZE] || (action & steering)) && !follows_tracer, EINVAL);
	MUST((action & steering) == steering || action > (STARTS_PAUSED | steering), EINVAL);
	MUST((action & STARTS_PAUSED) && with[KIND] != KIND_TRACER, EINVAL);
	MAY(with[AUX_SAMPLE_SIZE] && !model->facts->samples_trace, EINVAL);
	MAY(action && !model->facts->pauses_trace, EINVAL);
	MAY((HAS(step, AUX_OUTPUT) || action) && (outcomes->errnos & errno_bit(EINVAL)),
	    EOPNOTSUPP);
}

static void judge_clock(struct outcomes *outcomes, const struct step *step)
{
	uint64_t clock = step->with[CLOCK];
	bool is_safe_in_nmi = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW;
	bool is_other = clock == CLOCK_REALTIME || clock == CLOCK_BOOTTIME || clock == CLOCK_TAI;

	MUST(!is_safe_in_nmi && !is_other, EINVAL);
	MAY(is_other && step->with[KIND] > KIND_TASK_CLOCK, EINVAL);
}

/* Which lengths and places can be watched is the hardware's matter. What opens must count. */
static void judge_breakpoint(struct outcomes *outcomes, const struct model *model,
			     const struct step *step, enum kind kind)
{
	uint64_t length = step->with[BP_LEN], type = step->with[BP_TYPE];
	bool is_plain = type == 2 && length == 8 && !step->with[BP_OFFSET];

	for_each_live(other, model)
		MAY(other->opening.with[KIND] == KIND_WATCHPOINT ||
			    other->opening.with[KIND] == KIND_BREAKPOINT,
		    ENOSPC);
	if (kind == KIND_BREAKPOINT)
		return;
	/* POWER takes an access type with the bit for execution, and passes over that bit. */
	MUST(!type || (!length && type != 4), EINVAL);
	if (!is_plain)
		outcomes->errnos |= errno_bit(EINVAL) | errno_bit(EOPNOTSUPP) | errno_bit(ENOSPC);
}

/* Returns whether it asks only for what is known to work, of precision and of branches. */
static bool judge_sampling(struct outcomes *outcomes, const struct facts *facts,
			   const struct step *step)
{
	const uint64_t *with = step->with;
	uint64_t level = with[PRECISE_IP];

	MUST(facts->max_precise && (int)level > facts->max_precise, EOPNOTSUPP);
	/* Older CPUs take the branch stack for themselves, to correct the IP. */
	if (with[SAMPLE_TYPE] & PERF_SAMPLE_BRANCH_STACK)
		return facts->samples_branches && with[BRANCH_TYPE] == USER_BRANCHES &&
		       with[PERIOD] && !HAS(step, FREQ) && !level;
	return !level || (with[PERIOD] && (facts->precise_levels & BIT(level)));
}

/* The hardware traces for one event at a time, and Linux may refuse a second from the start. */
static void judge_tracer(struct outcomes *outcomes, const struct model *model,
			 const struct step *step)
{
	const uint64_t *with = step->with;

	for_each_live(other, model)
		MAY(is_tracer_event(other), EBUSY);
	if (!with[PERIOD] || HAS(step, FREQ) || with[PRECISE_IP] || model->is_offline ||
	    (with[ATTR_BITS] & EXCLUDE_BITS & ~BIT(EXCLUDE_KERNEL)) ||
	    (with[SAMPLE_TYPE] & PERF_SAMPLE_BRANCH_STACK))
		outcomes->errnos |= BY_DRIVER;
}

static void judge_kind(struct outcomes *outcomes, const struct model *model,
		       const struct step *step)
{
	const uint64_t *with = step->with;
	bool has_branches = with[SAMPLE_TYPE] & PERF_SAMPLE_BRANCH_STACK;

	MUST(has_branches && with[KIND] < KIND_COUNTER, EOPNOTSUPP);
	if (with[KIND] == KIND_TRACER)
		judge_tracer(outcomes, model, step);
	if (with[KIND] == KIND_WATCHPOINT || with[KIND] == KIND_BREAKPOINT)
		judge_breakpoint(outcomes, model, step, with[KIND]);
	if (with[KIND] == KIND_SYNTHETIC)
		outcomes->errnos |= BY_DRIVER | errno_bit(ENODEV);
	/* A driver may refuse what its hardware cannot do. */
	if (with[KIND] == KIND_COUNTER &&
	    (!judge_sampling(outcomes, model->facts, step) || excludes_more(model, step) ||
	     (with[PERIOD] && !model->facts->counter_samples) || model->is_offline))
		outcomes->errnos |= BY_DRIVER;
}

static bool has_perfmon(enum user user)
{
	return user == AS_SELF || user == AS_PERFMON || user == AS_ADMIN;
}

/* Documentation/admin-guide/perf-security.rst */
static void judge_privileges(struct outcomes *outcomes, const struct model *model,
			     const struct step *step, int actor)
{
	const uint64_t *with = step->with;
	enum user user = with[AS];
	enum kind kind = with[KIND];
	bool is_plain = !has_perfmon(user), is_on_task = with[TASK] && !with[CGROUP];
	bool shows_kernel = !HAS(step, EXCLUDE_KERNEL) || HAS(step, TEXT_POKE) ||
			    (with[SAMPLE_TYPE] & PERF_SAMPLE_PHYS_ADDR) ||
			    ((with[SAMPLE_TYPE] & PERF_SAMPLE_CALLCHAIN) &&
			     !HAS(step, EXCLUDE_CALLCHAIN_KERNEL));
	bool is_own_call = is_on_task && kind >= KIND_CALL_ENTRIES && kind <= KIND_EXIT_ENTRIES;

	if (user == AS_SELF)
		return;
	/* Level 3 is some distributions' own. */
	MAY(user != AS_ADMIN && (model->paranoid > 2 || may_lack(model, PERFMON_CAPABILITY)),
	    EACCES);
	MUST(is_plain && model->paranoid > 1 && shows_kernel, EACCES);
	MAY(is_plain && (with[SAMPLE_TYPE] & PERF_SAMPLE_BRANCH_STACK), EACCES);
	/* A trace of user mode may show where the kernel is entered. */
	MAY(is_plain && model->paranoid > 1 && kind == KIND_TRACER, EACCES);
	MUST(is_plain && model->paranoid > 0 && !is_on_task, EACCES);
	MUST(is_plain && model->paranoid > -1 && is_tracing_kind(kind) && !is_own_call &&
		     (with[SAMPLE_TYPE] & PERF_SAMPLE_RAW),
	     EPERM);
	MUST(is_plain && (HAS(step, NAMESPACES) || kind == KIND_KPROBE || kind == KIND_KRETPROBE),
	     EACCES);
	MUST(user != AS_ADMIN && (kind == KIND_UPROBE || kind == KIND_URETPROBE), EACCES);
	/* To send a signal takes CAP_KILL as well as CAP_PERFMON. */
	MUST(is_on_task && model->tasks[with[TASK]].process != model->tasks[actor].process &&
		     user != AS_PTRACE && (is_plain || HAS(step, SENDS_SIGTRAP)),
	     EACCES);
	/* The file of a probe may lie in a folder that only root can enter. */
	MAY(kind == KIND_UPROBE || kind == KIND_URETPROBE, EACCES);
}

static void judge_target(struct outcomes *outcomes, const struct model *model,
			 const struct step *step)
{
	const uint64_t *with = step->with;
	bool is_on_task = with[TASK] && !with[CGROUP];
	bool is_offline = with[CPU] == SECOND_CPU && model->is_offline;

	MUST(with[CPU] == NO_SUCH_CPU || (!is_on_task && !with[CPU]), EINVAL);
	MUST(is_on_task && !model->tasks[with[TASK]].is_alive, ESRCH);
	MUST(is_offline && !is_on_task, ENODEV);
	MAY(is_offline, ENODEV);
	if (!with[CGROUP] && (with[OPEN_FLAGS] & PERF_FLAG_PID_CGROUP)) {
		MUST(true, EINVAL);
		MAY(with[CPU] && with[TASK], EBADF);
	}
}

static bool differ_in_clock(const struct step *first, const struct step *second)
{
	return HAS(first, USE_CLOCKID) != HAS(second, USE_CLOCKID) ||
	       (HAS(first, USE_CLOCKID) && first->with[CLOCK] != second->with[CLOCK]);
}

static void judge_output(struct outcomes *outcomes, const struct step *own,
			 const struct event_state *owner)
{
	const struct step *other = &owner->opening;

	MUST(!owner->ring || own->with[CPU] != other->with[CPU] || differ_in_clock(own, other) ||
		     (!own->with[CPU] && own->with[TASK] != other->with[TASK]) ||
		     HAS(own, WRITE_BACKWARD) != HAS(other, WRITE_BACKWARD),
	     EINVAL);
}

static void judge_group(struct outcomes *outcomes, const struct model *model,
			const struct step *step)
{
	const uint64_t *with = step->with;
	const struct event_state *leader = &model->events[with[GROUP]];
	const uint64_t *led = leader->opening.with;
	bool is_on_task = with[TASK] && !with[CGROUP];
	bool is_elsewhere =
		is_on_task != follows_task(leader) || (is_on_task && with[TASK] != led[TASK]);

	MUST(!leader->has_descriptor, EBADF);
	if (!leader->has_descriptor)
		return;
	if (with[OPEN_FLAGS] & PERF_FLAG_FD_OUTPUT)
		judge_output(outcomes, step, leader);
	MAY(leader->has_left, ENODEV);
	if (with[OPEN_FLAGS] & PERF_FLAG_FD_NO_GROUP)
		return;
	refuse(outcomes, leader->has_left, ENODEV);
	/* The leader may be in another task by now. */
	MAY(leader->may_be_swapped || leader->has_vague_group, EINVAL);
	MUST(is_elsewhere && !leader->may_be_swapped, EINVAL);
	MUST(leader->leader != (int)with[GROUP] && !leader->has_vague_group, EINVAL);
	MUST(with[CPU] != led[CPU] || differ_in_clock(step, &leader->opening) ||
		     HAS(step, PINNED) || HAS(step, EXCLUSIVE) ||
		     (with[CGROUP] && with[CGROUP] != led[CGROUP]) ||
		     (is_on_task && HAS(step, INHERIT) != FLAGGED(leader, INHERIT)),
	     EINVAL);
	if (with[KIND] != KIND_COUNTER)
		return;
	/* A driver may also want all of a group to exclude the same modes, or lack a counter. */
	for_each_live(member, model)
		MAY(member->leader == (int)with[GROUP] &&
			    member->opening.with[KIND] == KIND_COUNTER &&
			    (excludes_more(model, &member->opening) ||
			     is_scarce(model, &member->opening) || is_scarce(model, step)),
		    EINVAL);
	MAY(counters_in_group(model, (int)with[GROUP]) >= model->facts->free_counters, EINVAL);
}

static void judge_mapping(struct outcomes *outcomes, const struct model *model,
			  const struct event_state *event, const struct step *step)
{
	uint64_t pages = step->with[AMOUNT], pinned = 1 + pages;
	bool is_limited = step->with[AS] && step->with[AS] != AS_IPC_LOCK && model->paranoid > -1;
	bool is_known = stage->has_no_allowance && !event->is_mapped &&
			!model->tasks[event->process].has_vague_pinning;

	MUST((FLAGGED(event, INHERIT) && !event->opening.with[CPU]) || OPTS(step, PRIVATE) ||
		     OPTS(step, AT_OFFSET) || (pages & (pages - 1)) ||
		     (event->is_mapped && pages != event->pages),
	     EINVAL);
	for_each_live(other, model)
		pinned +=
			other->is_mapped && other->process == event->process ? 1 + other->pages : 0;
	MUST(is_limited && is_known && pinned > step->with[LOCK_LIMIT], EPERM);
	MAY(is_limited && !is_known, EPERM);
}

static void judge_area(struct outcomes *outcomes, const struct event_state *event,
		       const struct step *step)
{
	uint64_t pages = step->with[AMOUNT];

	/* Its place and size are announced in the user page, so that has to be writable. */
	MUST(!event->is_mapped || event->is_read_only || !pages || (pages & (pages - 1)) ||
		     OPTS(step, PRIVATE) || OPTS(step, AT_OFFSET) || OPTS(step, TOO_SHORT) ||
		     OPTS(step, OVERLAPPING) || (event->area_pages && pages != event->area_pages),
	     EINVAL);
	MUST(!is_tracer_event(event), EOPNOTSUPP);
	/* A driver may need two halves, or one piece. Whatever it refuses comes back as this. */
	MAY(is_tracer_event(event) && (pages < 2 || pages > SURELY_CONTIGUOUS), ENOMEM);
}

/* A filter can test the kernel's data, and so tell of it. */
static void judge_filter(struct outcomes *outcomes, const struct model *model,
			 const struct event_state *event, const struct step *step)
{
	enum kind kind = event->opening.with[KIND];
	bool is_plain = !has_perfmon(step->with[AS]);
	bool reads_string = step->with[AMOUNT] == BY_KERNEL_STRING;

	MUST(!is_tracing_kind(kind), EINVAL);
	MUST(event->has_filter, EEXIST);
	MAY(reads_string, EINVAL);
	if (is_plain && model->paranoid > 1)
		refuse(outcomes, has_pattern(model, FILTERS_FOR_ALL) ? MAYBE : YES, EACCES);
	if (is_plain && model->paranoid > -1 && reads_string && kind == KIND_EXEC_ENTRIES)
		refuse(outcomes, has_pattern(model, KERNEL_STRINGS) ? MAYBE : YES, EPERM);
}

static void judge_call(struct outcomes *outcomes, const struct model *model,
		       const struct step *step)
{
	const struct event_state *event = &model->events[step->with[EVENT]];
	const struct event_state *other = &model->events[step->with[GROUP]];
	enum kind kind = event->opening.with[KIND];
	bool is_breakpoint = kind == KIND_WATCHPOINT || kind == KIND_BREAKPOINT;
	uint64_t period = step->with[PERIOD];

	switch (step->verb) {
	case DO_REFRESH:
		MUST(!event->period || FLAGGED(event, INHERIT), EINVAL);
		break;
	case DO_PERIOD:
		MUST(!event->period || !period || (period & TOP_BIT), EINVAL);
		MAY(kind == KIND_COUNTER && !FLAGGED(event, FREQ) && period % 16, EINVAL);
		/* A clock turns its frequency into a period. */
		if (FLAGGED(event, FREQ) && !is_clock_kind(kind))
			judge_rate(outcomes, model, period);
		break;
	case DO_OUTPUT:
		MUST(event->is_mapped || other == event, EINVAL);
		MUST(step->with[GROUP] && !other->has_descriptor, EBADF);
		if (other->has_descriptor)
			judge_output(outcomes, &event->opening, other);
		break;
	case DO_FILTER:
		judge_filter(outcomes, model, event, step);
		break;
	case DO_BPF:
		MUST(event->has_program, EEXIST);
		/* A kernel may have BPF without BPF for tracing. */
		outcomes->errnos |= errno_bit(EINVAL) | errno_bit(EOPNOTSUPP);
		break;
	case DO_PAUSE:
		MUST(!event->ring || !model->events[event->ring].pages, EINVAL);
		break;
	case DO_MODIFY:
		MUST(!is_breakpoint, EOPNOTSUPP);
		/* The kernel has changed some of the other attributes, which must be as they were.
		 */
		MAY(!is_breakpoint || event->has_new_period || event->has_seen_exec ||
			    FLAGGED(event, FREQ) || event->opening.with[BRANCH_TYPE],
		    EINVAL);
		if (is_breakpoint)
			judge_breakpoint(outcomes, model, step, kind);
		break;
	case DO_IOCTL:
		MUST(step->with[REQUEST] == UNKNOWN_REQUEST, ENOTTY);
		MUST(step->with[REQUEST] == SET_BPF, EBADF);
		/* A kernel may be built without BPF, or without tracing. */
		if (step->with[REQUEST] != UNKNOWN_REQUEST)
			outcomes->errnos |=
				errno_bit(EINVAL) | errno_bit(EOPNOTSUPP) | errno_bit(ENOENT);
		/* The query has room for one program, and the tracepoint may have more. */
		MAY(step->with[REQUEST] == QUERY_BPF, ENOSPC);
		break;
	case DO_READ:
		MUST(OPTS(step, TOO_SHORT), ENOSPC);
		MAY(event->may_be_in_error, ENODATA);
		MAY((event->opening.with[READ_FORMAT] & PERF_FORMAT_GROUP) &&
			    event->may_differ_in_children,
		    ECHILD);
		break;
	case DO_MAP:
		judge_mapping(outcomes, model, event, step);
		break;
	case DO_MAP_AUX:
		judge_area(outcomes, event, step);
		break;
	case DO_SPLIT:
		MUST(true, EINVAL);
		break;
	default:
		break;
	}
}

uint64_t allowed_errnos(const struct model *model, const struct step *step, int actor)
{
	struct outcomes outcomes = { 0 };

	if (step->verb == DO_OPEN) {
		judge_aux_use(&outcomes, model, step);
		judge_attributes(&outcomes, model, step);
		if (HAS(step, USE_CLOCKID))
			judge_clock(&outcomes, step);
		judge_kind(&outcomes, model, step);
		judge_privileges(&outcomes, model, step, actor);
		judge_target(&outcomes, model, step);
		if (step->with[GROUP])
			judge_group(&outcomes, model, step);
	} else {
		judge_call(&outcomes, model, step);
	}
	/* On its way out, ENOMEM is often turned into another errno. */
	if (step->with[FAILING])
		outcomes.errnos |= ~errno_bit(0);
	return outcomes.errnos | (outcomes.must_fail ? 0 : errno_bit(0));
}
