/* SPDX-License-Identifier: GPL-2.0 */
/* Scenarios as data, and their text. docs/scenarios.md gives the meaning of each word. */
#ifndef PMUCHECK_STEPS_H
#define PMUCHECK_STEPS_H

#include <linux/perf_event.h>
#include <stdio.h>

#include "base/util.h"

#define SCENARIO_HEADING "scenario "
#define SCENARIO_VERSION 1
#define MAX_SCENARIO_STEPS 128
/* Events, tasks, cgroups and CPUs are numbered from 1. Task 0 gives the orders. */
#define EVENT_SLOTS 24
#define TASK_SLOTS 7
#define CGROUP_SLOTS 3
#define COUNTER_WORDS 5
#define HIGHEST_LEVEL 3 /* of precise_ip */
#define NS_IN_MS 1000000ULL
#define BIT(number) (1ULL << (number))

enum verb {
	/* On an event */
	DO_OPEN,
	DO_CLOSE,
	DO_ENABLE,
	DO_DISABLE,
	DO_RESET,
	DO_REFRESH,
	DO_PERIOD,
	DO_OUTPUT,
	DO_FILTER,
	DO_PAUSE,
	DO_MODIFY,
	DO_BPF,
	DO_IOCTL,
	DO_READ,
	DO_MAP,
	DO_MAP_AUX,
	DO_UNMAP,
	DO_UNMAP_AUX,
	DO_SPLIT,
	DO_PROTECT,
	DO_DRAIN,
	DO_POLL,
	DO_ASYNC,
	/* By a task */
	DO_PRCTL,
	DO_WORK,
	DO_SPIN,
	DO_BUSY,
	DO_WAKE,
	DO_MAP_FILE,
	DO_FORK,
	DO_THREAD,
	DO_WORKER,
	DO_EXEC,
	DO_EXIT,
	/* To a task, or to the machine */
	DO_KILL,
	DO_MOVE,
	DO_ENTER,
	DO_NAP,
	DO_PARANOID,
	DO_RATE,
	DO_OFFLINE,
	DO_ONLINE,
	/* For the judge */
	DO_EXPECT,
	NR_VERBS
};

enum argument {
	EVENT = 1,
	TASK,
	AMOUNT,
	NEW_TASK,
	QUANTITY,
	KIND,
	CPU,
	CGROUP,
	GROUP,
	BY,
	AS,
	OPEN_FLAGS,
	ATTR_BITS,
	OPTIONS,
	PERIOD,
	SAMPLE_TYPE,
	READ_FORMAT,
	PRECISE_IP,
	WAKEUP,
	BP_TYPE,
	BP_OFFSET,
	BP_LEN,
	BRANCH_TYPE,
	STACK_BYTES,
	CLOCK,
	MAX_STACK,
	AUX_SAMPLE_SIZE,
	AUX_ACTION,
	AUX_WATERMARK,
	REQUEST,
	LOCK_LIMIT,
	FAILING,
	LEAST,
	MOST,
	NR_ARGUMENTS
};

/* What an event counts. */
enum kind {
	KIND_DUMMY,
	KIND_FAULTS,
	KIND_MINOR_FAULTS,
	KIND_MAJOR_FAULTS,
	KIND_SWITCHES,
	KIND_CGROUP_SWITCHES,
	KIND_MIGRATIONS,
	KIND_ALIGNMENT_FAULTS,
	KIND_EMULATION_FAULTS,
	KIND_BPF_OUTPUT,
	KIND_CPU_CLOCK,
	KIND_TASK_CLOCK,
	KIND_RENAMES,
	KIND_CALL_ENTRIES,
	KIND_CALL_EXITS,
	KIND_CLOSES,
	KIND_EXEC_ENTRIES,
	KIND_EXIT_ENTRIES,
	KIND_EXECS,
	KIND_FORKS,
	KIND_EXITS,
	KIND_RUNTIME,
	KIND_WAKINGS,
	KIND_SYNTHETIC,
	KIND_NAMED_KPROBE,
	KIND_SWITCH_KPROBE,
	KIND_KPROBE,
	KIND_KRETPROBE,
	KIND_UPROBE,
	KIND_URETPROBE,
	KIND_WATCHPOINT,
	KIND_BREAKPOINT,
	KIND_COUNTER, /* the core PMU's plain event */
	KIND_TRACER, /* writes to an AUX area */
	NR_KINDS
};

/* Their events happen at moments of their own, so a short period would flood us. */
#define TIMED_KINDS \
	(BIT(KIND_CPU_CLOCK) | BIT(KIND_TASK_CLOCK) | BIT(KIND_RUNTIME) | BIT(KIND_COUNTER))

/* Their samples have no address. */
#define ADDRESSLESS_KINDS \
	(BIT(KIND_CPU_CLOCK) | BIT(KIND_TASK_CLOCK) | BIT(KIND_SWITCHES) | BIT(KIND_MIGRATIONS))

/* The flags of perf_event_attr, by their place. Our headers may lack the later ones. */
enum attr_bit {
	DISABLED,
	INHERIT,
	PINNED,
	EXCLUSIVE,
	EXCLUDE_USER,
	EXCLUDE_KERNEL,
	EXCLUDE_HV,
	EXCLUDE_IDLE,
	MMAP,
	COMM,
	FREQ,
	INHERIT_STAT,
	ENABLE_ON_EXEC,
	TASK_RECORDS,
	WATERMARK,
	PRECISE_IP_BITS,
	MMAP_DATA = 17,
	SAMPLE_ID_ALL,
	EXCLUDE_HOST,
	EXCLUDE_GUEST,
	EXCLUDE_CALLCHAIN_KERNEL,
	EXCLUDE_CALLCHAIN_USER,
	MMAP2,
	COMM_EXEC,
	USE_CLOCKID,
	CONTEXT_SWITCH,
	WRITE_BACKWARD,
	NAMESPACES,
	KSYMBOL,
	BPF_EVENT,
	AUX_OUTPUT,
	CGROUP_RECORDS,
	TEXT_POKE,
	BUILD_ID,
	ONLY_THREADS,
	REMOVED_ON_EXEC,
	SENDS_SIGTRAP,
	DEFER_CALLCHAIN,
	DEFER_OUTPUT,
	NR_ATTR_BITS
};

enum option {
	WHOLE_GROUP,
	TOO_SHORT,
	READ_ONLY,
	PRIVATE,
	AT_OFFSET,
	AS_DATA,
	ON_OVERLAY,
	BY_PROTECT,
	YIELDING,
	BY_SETGID,
	OVERLAPPING
};
enum aux_action { STARTS_PAUSED = 1, PAUSES_TRACE = 2, RESUMES_TRACE = 4 };
enum user { AS_SELF, AS_NOBODY, AS_PERFMON, AS_ADMIN, AS_PTRACE, AS_KILL, AS_IPC_LOCK, NR_USERS };
enum place { ANY_CPU, FIRST_CPU, SECOND_CPU, NO_SUCH_CPU };
enum filter { PASS_NONE, PASS_ALL, BY_KERNEL_STRING };
enum request { SET_BPF, QUERY_BPF, UNKNOWN_REQUEST };

/* What a step can observe. */
enum quantity {
	/* Sets of bits */
	SEEN_ERRNO,
	SEEN_POLL,
	SEEN_TASKS,
	SEEN_CPUS,
	/* Numbers */
	SEEN_CLOEXEC,
	SEEN_MEMBERS,
	SEEN_COUNT,
	SEEN_LOST,
	SEEN_ENABLED,
	SEEN_RUNNING,
	SEEN_WAITING,
	SEEN_OVERRUN,
	SEEN_BEYOND_CLOCK,
	SEEN_CLOCK_AHEAD,
	SEEN_CLOCK_BEHIND,
	SEEN_PAGE_BEHIND,
	SEEN_PAGE_AHEAD,
	SEEN_PAGE_TIME_AHEAD,
	SEEN_TRAPS,
	SEEN_SIGNALS,
	SEEN_SAMPLES,
	SEEN_NAMES,
	SEEN_EXEC_NAMES,
	SEEN_MAPPINGS,
	SEEN_FORKS,
	SEEN_EXITS,
	SEEN_READS,
	SEEN_READ_TOTAL,
	SEEN_SWITCHES,
	SEEN_UNTHROTTLED,
	SEEN_UNFINISHED,
	SEEN_NAMESPACES,
	SEEN_ACCOUNTED,
	SEEN_TRACED,
	/* Of a count since it was last read, for an `expect` alone */
	SEEN_GAIN,
	SEEN_FALL,
	/* Flaws, which are wrong whatever has gone before */
	FLAW_READ_SIZE,
	FLAW_READ_ID,
	FLAW_USER_PAGE,
	FLAW_USER_READ,
	FLAW_RECORD_SIZE,
	FLAW_UNASKED_RECORD,
	FLAW_UNASKED_FLAG,
	FLAW_RECORD_ID,
	FLAW_RECORD_TASK,
	FLAW_RECORD_TIME,
	FLAW_SAMPLE_MODE,
	FLAW_SAMPLE_FIELD,
	FLAW_CALL_CHAIN,
	FLAW_WORKER_STATE,
	FLAW_AUX_RECORD,
	FLAW_MAPPED_INODE,
	FLAW_MAPPED_FILE,
	FLAW_STRAY_SIGNAL,
	FLAW_DEATH,
	FLAW_SPLAT,
	FLAW_DAMAGE,
	FLAW_OPEN_COUNTERS,
	FLAW_HANG,
	NR_QUANTITIES
};

#define IS_SET(quantity) ((quantity) < SEEN_CLOEXEC)
#define IS_FLAW(quantity) ((quantity) >= FLAW_READ_SIZE)

/* An argument that the text leaves out is 0. */
struct step {
	enum verb verb;
	uint64_t with[NR_ARGUMENTS];
};

/* The event that KIND_COUNTER, or else KIND_TRACER, stands for. */
struct counter {
	char pmu[256]; /* empty if there is none */
	int64_t type; /* if it is not the PMU's own; else -1 */
	uint64_t config[COUNTER_WORDS];
	bool is_tracer;
};

struct scenario {
	size_t nr_steps;
	struct step steps[MAX_SCENARIO_STEPS];
};

/* Names for the numbers from 0, or for the bits of a set. Some may be NULL. */
struct names {
	const char *const *items;
	size_t count;
	bool is_set;
};

#define HAS(step, bit) (!!((step)->with[ATTR_BITS] & BIT(bit)))
#define OPTS(step, option) (!!((step)->with[OPTIONS] & BIT(option)))

const char *verb_name(enum verb verb);
const char *argument_name(enum argument argument);
const struct names *names_of(enum argument argument);
/* The bit of SEEN_ERRNO for @error. ENODATA stands for the end of a file. */
uint64_t errno_bit(int error);
void print_quantity(FILE *out, enum quantity quantity, uint64_t value);
/* "scenario 1", and the counter. */
void print_heading(FILE *out, const struct counter *counter);
const char *parse_heading(const char *line, struct counter *counter);
void print_step(FILE *out, const struct step *step);
/* Adds the steps of one line, between semicolons. Returns NULL, or what is wrong with it. */
const char *parse_steps(const char *line, struct scenario *scenario);

#endif
