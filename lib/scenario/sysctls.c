// SPDX-License-Identifier: GPL-2.0
/* The settings that scenarios change, and their way back. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "play.h"

#define FAILSLAB "/sys/kernel/debug/failslab/"

static bool set_file(int file, const char *value)
{
	const struct saved_file *saved = stage->saved;
	bool is_set = *saved[file].value && put_text(saved[file].path, value);

	/* The kernel takes a new rate only while it may lower that by itself. */
	if (!is_set && file == SAMPLE_RATE && put_text(saved[CPU_PERCENT].path, "99")) {
		is_set = put_text(saved[file].path, value);
		put_text(saved[CPU_PERCENT].path, saved[CPU_PERCENT].value);
	}
	return is_set;
}

void note_machine(struct saved_file *saved, const struct setting *setting)
{
	static const char *const paths[] = {
		[PARANOID] = PERF_SYSCTL "event_paranoid",
		[SAMPLE_RATE] = PERF_SYSCTL "event_max_sample_rate",
		[CPU_PERCENT] = PERF_SYSCTL "cpu_time_max_percent",
		[ALLOWANCE] = PERF_SYSCTL "event_mlock_kb",
		[EXPEDITED] = "/sys/kernel/rcu_expedited",
		[FAILS_WAITERS] = FAILSLAB "ignore-gfp-wait",
		[LOGS_FAILURES] = FAILSLAB "verbose",
#ifdef __aarch64__
		[USER_ACCESS] = PERF_SYSCTL "user_access",
#endif
	};

	for_each(path, paths, COUNT_OF(paths))
		snprintf(saved[path - paths].path, sizeof(saved->path), "%s", *path);
	snprintf(saved[ROTATION].path, sizeof(saved->path),
		 PMU_DEVICES "%s/perf_event_mux_interval_ms", setting->counter.pmu);
	snprintf(saved[ONLINE].path, sizeof(saved->path), "/sys/devices/system/cpu/cpu%d/online",
		 setting->may_unplug ? setting->cpus[SECOND_CPU] : -1);
	for_each(file, saved, NR_SAVED_FILES)
		get_text(file->path, file->value, sizeof(file->value));
}

/* A user namespace may lack that group, and a sysctl may leave such a program open to all. */
static bool can_hide_program(void)
{
	gid_t own = getegid();
	bool is_hidden = !setegid(NOBODY) && prctl(PR_GET_DUMPABLE, 0, 0, 0, 0) != 1;

	return !setegid(own) && !prctl(PR_SET_DUMPABLE, 1, 0, 0, 0) && is_hidden;
}

/* With no allowance, every ring counts against its process's limit. The last two save time. */
void prepare_machine(void)
{
	char path[PATH_MAX], text[16];

	note_machine(stage->saved, &stage->setting);
	stage->has_no_allowance = set_file(ALLOWANCE, "0");
	stage->can_fail_allocations = set_file(LOGS_FAILURES, "0") && set_file(FAILS_WAITERS, "N");
	stage->can_exec_setgid = stage->can_exec && can_hide_program();
	snprintf(path, sizeof(path), PMU_DEVICES "%s/rdpmc", stage->setting.counter.pmu);
	get_text(path, text, sizeof(text));
	stage->has_rdpmc = *text == '1' || *text == '2';
	stage->guards_rdpmc = *text == '1' && !can_read_counters();
	snprintf(path, sizeof(path), PMU_DEVICES "%s/format/rdpmc", stage->setting.counter.pmu);
	get_text(path, text, sizeof(text));
	stage->has_user_access = strcmp(text, "config1:1\n") == 0 && set_file(USER_ACCESS, "1");
	snprintf(text, sizeof(text), "%d", ROTATION_MS);
	stage->rotates_fast = set_file(ROTATION, text);
	set_file(EXPEDITED, "1");
}

void release_machine(void)
{
	for (int file = ALLOWANCE; file <= ROTATION; file++)
		set_file(file, stage->saved[file].value);
}

void change_machine(const struct step *step)
{
	bool goes_offline = step->verb == DO_OFFLINE;
	char value[32];

	snprintf(value, sizeof(value), "%d", (int)step->with[AMOUNT]);
	if (step->verb == DO_PARANOID || step->verb == DO_RATE) {
		stage->play.has_changed_sysctl = true;
		if (!set_file(step->verb == DO_RATE ? SAMPLE_RATE : PARANOID, value))
			skip_step();
	} else if (stage->play.is_offline != goes_offline &&
		   set_file(ONLINE, goes_offline ? "0" : "1")) {
		stage->play.is_offline = goes_offline;
	} else {
		skip_step();
	}
}

void restore_machine(void)
{
	if (stage->play.is_offline)
		set_file(ONLINE, "1");
	for (int file = PARANOID; file <= SAMPLE_RATE && stage->play.has_changed_sysctl; file++)
		set_file(file, stage->saved[file].value);
	for (int cgroup = CGROUP_SLOTS - 1; cgroup && stage->play.has_cgroups; cgroup--)
		rmdir(cgroup_path(cgroup, ""));
	stage->play.is_offline = stage->play.has_cgroups = stage->play.has_changed_sysctl = false;
}

/* The @nth that this thread makes from now on; 0 ends it. To open the file would be one more. */
void fail_allocation(uint64_t nth)
{
	static int file = -1;
	int error = errno;

	if (nth)
		file = open("/proc/thread-self/fail-nth", O_WRONLY | O_CLOEXEC);
	if (file >= 0)
		dprintf(file, "%d", (int)nth);
	if (file >= 0 && !nth) {
		close(file);
		file = -1;
	}
	errno = error;
}
