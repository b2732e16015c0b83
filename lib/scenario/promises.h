/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model of what Linux promises. It follows the steps, and gives bounds for all that they
 * observe. Each quantity is a range and each state may be unknown: in doubt it widens, and a read
 * narrows it again.
 */
#ifndef PMUCHECK_PROMISES_H
#define PMUCHECK_PROMISES_H

#include "model/feature.h"
#include "play.h"

#define ENDLESS UINT64_MAX
/* No kernel ticks less often, nor lowers its limit on the sample rate below a sample a tick. */
#define LOWEST_HZ 100
#define TRACER_PERIOD 4096 /* for one that samples, in instructions */
#define USER_BRANCHES (PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY)
#define RANGE(least, most) ((struct range){ least, most })
#define EXACTLY(value) RANGE(value, value)
#define ANY_NUMBER RANGE(0, ENDLESS)
#define BITS_FROM(first, last) (2 * BIT(last) - BIT(first))
#define TIME_QUANTITIES (BITS_FROM(SEEN_ENABLED, SEEN_CLOCK_BEHIND) | BIT(SEEN_PAGE_TIME_AHEAD))
#define RECORD_FLAWS BITS_FROM(FLAW_RECORD_SIZE, FLAW_MAPPED_FILE)
#define RECORD_QUANTITIES \
	(BIT(SEEN_TASKS) | BIT(SEEN_CPUS) | BITS_FROM(SEEN_SAMPLES, SEEN_NAMESPACES))

enum truth { NO, MAYBE, YES };

struct range {
	uint64_t least, most;
};

/* What makes an event of some kind count. */
enum source {
	NOTHING,
	FAULTING,
	RENAMING,
	CALLING,
	PROBED_FUNCTION,
	WATCHED_FUNCTION,
	WATCHED_MEMORY,
	MIGRATING,
	FORKING,
	ENTERING_EXEC,
	LEAVING_EXEC,
	ENTERING_EXIT,
	EXITING,
	/* These cannot be counted exactly. */
	SWITCHING,
	CLOSING,
	TIME,
	CHANCE,
};

/*
 * Ways in which released kernels break a promise. Each has a result of its own. Where that fails,
 * the model allows for just that, so that the search goes on past it.
 */
enum pattern {
	SHARED_SAMPLE_DATA,
	SWAPPED_STATS,
	NO_EXIT_READ,
	LATE_SIBLING,
	REGROUPED_STATE,
	GROUP_LOST,
	ORPHAN_TIME,
	EMPTY_STACK,
	OVERSIZED_SAMPLE,
	THROTTLED_CLOCK,
	PERIOD_WARNS,
	FROZEN_CGROUP_TIMES,
	STOPPED_CGROUP_CLOCK,
	FAST_CGROUP_TIMES,
	IDLE_CPU_CONTEXT,
	DISABLED_WAKINGS,
	DEFERRED_UPROBE,
	SWAPPED_UPROBE,
	LAST_CGROUP_EVENT,
	SIGNAL_IN_STEP,
	STOP_IN_STEP,
	LOST_CHILD_TIME,
	DEAD_FRAME,
	RACING_STATS,
	TRACED_SIGRETURN,
	UNSIGNED_OFFSET,
	SAMPLED_FULL_AREA,
	THROTTLED_TRACER,
	LEAKED_TRACER,
	LOST_TRACER,
	STALE_PRECISE_READ,
	SIGNAL_IN_SWAP,
	/* Linux has fixed these, so they are allowed for only in series that may never get the fix.
	 */
	FIRST_FIXED_PATTERN,
	FILTERS_FOR_ALL = FIRST_FIXED_PATTERN,
	KERNEL_STRINGS,
	NO_CPU_NAMESPACES,
	NO_CPU_CHAINS,
	STALE_ADDRESS,
	STUCK_ROTATION,
	STAYS_STOPPED,
	NR_PATTERNS
};

/* What the model must know of the machine. */
struct facts {
	int release; /* as RELEASE() gives it */
	int paranoid, free_counters;
	uint64_t rate; /* the highest sample rate */
	uint64_t doubtful_fields; /* of a sample: this kernel may be built without them */
	uint64_t clock_grain_ns;
	uint64_t counter_flags; /* of exclusion, with which a counter is known to open */
	bool counter_samples, updates_page;
	int max_precise; /* as sysfs gives it; 0 if it gives none */
	bool has_branch_stack; /* likewise */
	/* What has worked in a plain event, and so must beside other features too */
	uint64_t precise_levels; /* a bit for each */
	bool samples_branches, traces, pauses_trace, samples_trace;
	/* An emulator's errata */
	bool watches_one_word, misses_user_watchpoints, reports_one_watchpoint, feeds_one_counter;
	bool counts_excluded_modes;
	uint64_t patterns; /* that this kernel has */
};

/* An event in one task. A CPU's or a cgroup's event has one, at index 0. */
struct instance {
	bool exists, awaits_exec, has_new_period;
	enum truth is_on, runs_out; /* the latter, by the end of this step */
	int leader;
	uint64_t period;
	struct range until_overflow, count;
};

struct event_state {
	struct step opening;
	bool is_alive, has_descriptor;
	int process, opener; /* the latter is -1 once prctl() no longer reaches it */
	int leader, ring;
	struct instance in[TASK_SLOTS];
	enum truth has_left; /* its first task */
	enum truth passes_filter;
	uint64_t period; /* for new children */
	bool awaits_exec, has_filter, is_async, was_reset, has_risen, has_overflowed;
	bool is_with_tracer; /* in one group, now or before */
	bool is_in_hardware_group, may_be_in_error, was_unplugged;
	bool may_be_swapped; /* between tasks, which the kernel does to save work at a switch */
	bool may_differ_in_children, has_vague_group, has_vague_period, is_vague;
	bool may_have_waited, may_log_throttling, has_new_period, has_seen_exec, has_vague_tasks;
	bool is_late, has_had_limit, has_program;
	bool is_held_to_a_tick; /* since its open, no more than one sample in a tick was allowed */
	bool may_burst; /* two overflows at once, the second of which can be throttled */
	uint64_t spoilt; /* the quantities that a pattern has touched */
	struct range limit, retired;
	uint64_t last_count;
	/* By quantity. Most are what has come since they were last observed. */
	struct range due[FLAW_READ_SIZE];
	/* Of its own ring */
	uint64_t pages, polled_at;
	bool is_mapped, is_read_only, is_paused, was_paused, is_shared, was_overwritten,
		has_vague_poll;
	bool owes_report, has_written; /* of its losses; since then */
	struct range samples, samples_at_poll;
	/* Of that ring's AUX area */
	uint64_t area_pages; /* 0 while it has none */
	int nr_areas; /* that this event has ever had */
	bool overwrites_area;
	uint64_t traced_at_poll;
};

struct task_state {
	bool is_alive, has_begun, is_worker, is_asleep, has_new_program;
	int process, cgroup;
	enum place cpu;
	bool has_vague_pinning; /* of a process */
};

struct model {
	const struct facts *facts;
	struct event_state events[EVENT_SLOTS];
	struct task_state tasks[TASK_SLOTS];
	int highest_event, paranoid;
	uint64_t rate, slack_ns;
	bool is_offline, has_spoilt_cgroups;
	bool is_beyond_delay; /* no delay could break the last bounds, though they are of a time */
};

#define for_each_live(event, model)                                  \
	for_each(event, (model)->events + 1, (model)->highest_event) \
		if (event->is_alive)
#define NUMBER_OF(event, model) ((int)((event) - (model)->events))
#define FLAGGED(event, bit) HAS(&(event)->opening, bit)

void model_begin(struct model *model, const struct facts *facts, const struct scenario *scenario);
/* The errnos that @step may give, as a set. Ask before model_step(). */
uint64_t allowed_errnos(const struct model *model, const struct step *step, int actor);
/* The newest of what an `open` asks for. */
enum feature newest_feature(const struct step *step);
/* Follows a step that was not skipped. */
void model_step(struct model *model, const struct step *step, const struct answer *answer);
/* The bounds of one of that step's observations. Ask once for each, in their order. */
struct range model_judge(struct model *model, const struct step *step, const struct answer *answer,
			 const struct observation *seen);
/* Whether it would flood the machine, or crash a kernel that is known to be weak there. */
bool would_harm(const struct model *model, const struct step *step);
/* After the last of those. */
void model_settle(struct model *model, const struct step *step, const struct answer *answer);
bool is_tracing_kind(enum kind kind);
bool is_clock_kind(enum kind kind);
bool is_timed_kind(enum kind kind);

/* The rest is between the model's files. */
enum truth both(enum truth first, enum truth second);
void add_range(struct range *sum, enum truth happens, struct range more);
bool has_pattern(const struct model *model, enum pattern pattern);
bool follows_task(const struct event_state *event);
bool has_children(const struct event_state *event);
bool may_throttle(const struct event_state *event);
bool has_side_band(const struct event_state *event);
int counters_in_group(const struct model *model, int leader);
void pass_time(struct model *model, int actor, uint64_t faults);
void spend_time(struct model *model, int task, uint64_t ms);
void deliver_hits(struct model *model, int task, enum source source, struct range times);
void announce(struct model *model, int task, enum quantity quantity, struct range records,
	      uint64_t asked_by, uint64_t implied_by);
void put_records(struct model *model, struct event_state *event, enum quantity quantity,
		 struct range records);
void release_event(struct model *model, struct event_state *event);
void leave_group(struct model *model, struct event_state *event);
void lose_leader(struct model *model, struct event_state *event, int task);
void lose_ring(struct model *model, struct event_state *owner);
void switch_event(const struct model *model, struct event_state *event, enum truth is_reached,
		  enum truth is_on);
void await_next_turn(const struct model *model, struct event_state *event);
void note_start(const struct model *model, struct event_state *event);
void note_departure(const struct model *model, struct event_state *event, bool by_exec);
bool may_count_sigreturn(const struct model *model, const struct event_state *event);
void note_clone(struct model *model, int parent);
void note_patterns(struct model *model, const struct step *step, int actor);
bool is_scarce(const struct model *model, const struct step *opening);
bool is_tracer_event(const struct event_state *event);
void share_tracer(struct model *model, int leader);
void map_area(struct event_state *event, const struct step *step);
void trace_spin(struct model *model, int task);
void trace_meanwhile(struct model *model);
bool owes_wakeup(const struct event_state *event, uint64_t traced);
void follow_call(struct model *model, const struct step *step, const struct answer *answer);

#endif
