/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Plays steps on the running kernel, and reports what it answered. It needs only a C library, since
 * each reproducer is made of it.
 */
#ifndef PMUCHECK_PLAY_H
#define PMUCHECK_PLAY_H

#include <limits.h>
#include <sys/types.h>

#include "steps.h"

/* One `work N` does each of these so many times, so that no two counts are alike. */
#define FAULTS_IN(amount) (amount)
#define RENAMES_IN(amount) ((amount) + 1)
#define CALLS_IN(amount) ((amount) + 2)
#define FUNCTIONS_IN(amount) ((amount) / 2 + 1)
/* It also loads and stores each of these once. They have the same address after an exec. */
#define WATCHED_BYTES 16
#define WATCHED_ADDRESS 0x5ce00000UL
#define FILE_ADDRESS(is_on_overlay, is_data) \
	(WATCHED_ADDRESS + (4 + 2 * (is_on_overlay) + (is_data)) * 0x100000UL)
#define FILE_PROTECTION(is_data) ((is_data) ? PROT_READ : PROT_READ | PROT_EXEC)

#define STAGE_ADDRESS (WATCHED_ADDRESS + 0x1000000UL)

#define NEW_NAME "pmucheck-work"
#define MAX_OBSERVATIONS 384
#define ROTATION_MS 1
#define NOBODY 65534
#define RDPMC_BIT 2 /* in config1, on arm64 */
#define LONGEST_STEP 1000 /* in units of work, or ms */
#define PERF_SYSCTL "/proc/sys/kernel/perf_"
#define PMU_DEVICES "/sys/bus/event_source/devices/"

/* What has to be known of the machine before the first step. */
struct setting {
	int cpus[SECOND_CPU + 1]; /* by enum place; -1 for one that it lacks */
	struct counter counter;
	bool may_disrupt; /* without which there are no cgroups, overlays or probes */
	bool may_unplug; /* the second CPU */
	int timeout_ms; /* until a task counts as hung */
};

struct observation {
	enum quantity quantity;
	int event;
	uint64_t value;
};

struct answer {
	bool was_skipped; /* its event or its task is not there, or the machine cannot do it */
	int actor, error; /* the task that did it, and its errno */
	uint64_t sleepers; /* the tasks that a `sleep` found off their CPUs */
	uint64_t stray_faults; /* that the acting task took beside its work */
	/* Of the step's ring: records may be missing, or could not be told apart. */
	bool may_have_lost, is_opaque;
	uint64_t written[2]; /* its bytes, before and after a poll */
	uint64_t traced[2]; /* and those of its AUX area */
	size_t nr_observations;
	struct observation observations[MAX_OBSERVATIONS];
};

/* perf_event_attr, with room for the fields that our headers may lack. */
union wide_attr {
	struct perf_event_attr attr;
	uint64_t words[32];
};

struct played_event {
	struct step opening;
	union wide_attr as_opened;
	bool was_opened, is_async;
	int fd, process; /* the latter holds the descriptor and the mapping */
	int leader, ring; /* each an event */
	uint64_t id, opened_at; /* the latter by its own clock */
	uint64_t count, enabled, running, read_at; /* as last read */
	uint64_t newest_count, earlier_count; /* by any read, that of its group too */
	uint32_t traps;
	/* Of its own ring */
	struct perf_event_mmap_page *page;
	uint64_t size, position, records, writers;
	bool is_read_only, has_shared_page;
	struct played_area {
		void *start; /* NULL once it is unmapped; the rest stays while the ring does */
		uint64_t size, end; /* the latter of its last record */
		bool overwrites, is_first;
	} area;
};

struct played_task {
	pid_t pid, tid, first_tid; /* an exec may change the tid */
	int process; /* the task that began it */
	bool is_alive, is_worker;
	enum place cpu;
	uint32_t orders, answers; /* futexes */
	int uring; /* of a process */
	uint64_t faults;
};

enum {
	PARANOID,
	SAMPLE_RATE,
	CPU_PERCENT,
	ALLOWANCE,
	EXPEDITED,
	USER_ACCESS,
	FAILS_WAITERS,
	LOGS_FAILURES,
	ROTATION,
	ONLINE,
	NR_SAVED_FILES
};

/* A setting that scenarios change, as it was before. */
struct saved_file {
	char path[NAME_MAX + 64], value[24];
};

/* In memory that all the tasks share, across an exec too. */
struct stage {
	struct setting setting;
	struct stage_kind {
		bool is_there;
		uint32_t type;
		uint64_t config;
	} kinds[NR_KINDS];
	char program[PATH_MAX], on_overlay[PATH_MAX], cgroups[PATH_MAX];
	char kernel_symbol[64];
	uint64_t function_address, function_offset;
	uint64_t mount_namespace; /* its inode, or 0 */
	struct file_identity {
		uint32_t major, minor;
		uint64_t inode; /* 0 if it is not known */
	} files[2]; /* the program, and the same on the overlay */
	bool has_bpf, can_fail_allocations, can_exec_setgid, guards_rdpmc;
	bool has_uring, has_no_allowance, has_user_access, has_rdpmc, rotates_fast, can_exec;
	struct saved_file saved[NR_SAVED_FILES];
	/* A failure will be tried again, so no late signal is waited for, and task 1 may be old. */
	bool is_hurried;
	uint32_t steps_played; /* ever; it shows a watcher that we move */
	/* The rest starts anew with each scenario. */
	struct play {
		struct played_event events[EVENT_SLOTS];
		struct played_task tasks[TASK_SLOTS];
		struct step step;
		uint32_t stray_signals;
		bool has_cgroups, is_offline, has_changed_sysctl, has_marked_task, is_over;
	} play;
	struct answer answer;
};

extern struct stage *stage;
extern int stage_fd;
/* If it is set, the call trace below a warning that it knows is no splat. */
extern bool (*knows_warning)(const char *line);

/* Returns NULL, or what stands in the way. */
const char *stage_open(const struct setting *setting);
/* Any process that shares the stage may call this, even in mid-scenario. */
void stage_close(void);
bool stage_has_cgroups(void);
/* Fills NR_SAVED_FILES. One that is not there gets no value. */
void note_machine(struct saved_file *saved, const struct setting *setting);

/* Starts task 1. Returns false if that cannot be done, or cannot be seen. */
bool play_begin(void);
const struct answer *play_step(const struct step *step);
/* Returns the worst that it has left behind: a splat, damage or a hang; else 0. */
enum quantity play_end(void);
/* What the last step saw of the quantity that an `expect` names. Returns false if nothing. */
bool find_expected(const struct step *expectation, struct observation *seen);
bool meets(const struct observation *seen, uint64_t least, uint64_t most);
/* By how much @value is above @limit, or 0. */
uint64_t excess(uint64_t value, uint64_t limit);

/* The rest is between the files that play. */
void observe(enum quantity quantity, int event, uint64_t value);
void skip_step(void);
uint64_t clock_ns(clockid_t clock);
bool put_text(const char *path, const char *text);
ssize_t get_text(const char *path, char *text, size_t size);
const char *cgroup_path(int cgroup, const char *file);
void make_cgroups(void);
void prepare_machine(void);
void restore_machine(void);
void release_machine(void);
void change_machine(const struct step *step);
void follow_kernel_log(void);
enum quantity find_aftermath(void);
bool can_read_counters(void);
bool is_tracer_taken(void);
void fail_allocation(uint64_t nth);
int load_program(enum kind kind);
void identify_files(void);
void take_faults(uint64_t count);
bool map_stage(void);
bool map_work_area(void);
void probed_function(void);
void watched_function(void);
void do_countable_work(uint64_t amount);
void spin_ms(uint64_t ms);
void map_file(const struct step *step);
void build_attributes(const struct step *step, union wide_attr *built);
void call_on_event(int task, const struct step *step);
void close_event(int event);
void unmap_ring(int event);
void forget_ring(int event);
bool reads_own_counter(const struct step *opening);
void read_event(int event, bool is_too_short);
void check_user_read(int event);
void finish_read(int event);
void drain_ring(int event);
uint64_t bytes_written(const struct played_event *owner);
int map_aux(struct played_event *event, const struct step *step);
void unmap_aux(struct played_event *event);
uint64_t bytes_traced(const struct played_event *owner);
bool fits_area(struct played_event *owner, uint64_t offset, uint64_t size, uint64_t flags);

#endif
