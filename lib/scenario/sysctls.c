// SPDX-License-Identifier: GPL-2.0
/* The settings that scenarios change, and their way back. */
#include <string.h>
#include <unistd.h>

#include "play.h"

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

/* With no allowance, every ring counts against its process's limit. The last two save time. */
void prepare_machine(void)
{
	char path[PATH_MAX], text[16];

	note_machine(stage->saved, &stage->setting);
	stage->has_no_allowance = set_file(ALLOWANCE, "0");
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
