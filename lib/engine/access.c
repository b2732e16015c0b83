// SPDX-License-Identifier: GPL-2.0
#include "access.h"

#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "changes.h"
#include "results/result_name.h"

/* The kernel gives the first user namespace this inode number. */
#define INITIAL_USER_NAMESPACE 0xeffffffdU

int highest_paranoid_level(enum access access)
{
	static const int levels[] = {
		[ACCESS_OWN_TASK] = 2, [ACCESS_KERNEL] = 1, [ACCESS_CPU_WIDE] = 0
	};

	return levels[access];
}

int paranoid_level(void)
{
	char text[16];

	return read_setting(PARANOID_PATH, text, sizeof(text)) ? INT_MIN :
								 (int)strtol(text, NULL, 10);
}

/* Without libcap, which would slow the start of every suite, and each of its forks. */
bool has_capability(cap_value_t capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return !capget(&header, held) &&
	       (held[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability));
}

static int try_open(enum access access)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.disabled = 1,
		.exclude_kernel = access == ACCESS_OWN_TASK,
	};
	bool cpu_wide = access == ACCESS_CPU_WIDE;
	long fd = syscall(SYS_perf_event_open, &attr, cpu_wide ? -1 : 0,
			  cpu_wide ? sched_getcpu() : -1, -1, 0UL);

	if (fd < 0)
		return errno;
	close((int)fd);
	return 0;
}

/* The kernel's own answer to no attributes at all is EFAULT, or EACCES on Debian at level 3. */
static bool seccomp_blocks(void)
{
	int status = 0;
	pid_t pid;

	if (prctl(PR_GET_SECCOMP) <= 0)
		return false;
	/* A filter may kill the caller, so a child goes first. */
	pid = fork();
	if (pid == 0) {
		prctl(PR_SET_DUMPABLE, 0);
		syscall(SYS_perf_event_open, NULL, 0, -1, -1, 0UL);
		_exit(errno != EFAULT && errno != EACCES);
	}
	waitpid(pid, &status, 0);
	return status;
}

static bool is_in_user_namespace(void)
{
	struct stat namespace;

	return !stat("/proc/self/ns/user", &namespace) &&
	       namespace.st_ino != INITIAL_USER_NAMESPACE;
}

bool is_privileged(cap_value_t capability)
{
	return has_capability(capability) && !is_in_user_namespace();
}

/* Only SELinux and BPF have hooks in perf_event_open. SELinux's labels have colons. */
static const char *security_module(void)
{
	char text[256];

	if (!read_setting("/proc/self/attr/current", text, sizeof(text)) && strchr(text, ':'))
		return "SELinux";
	if (!read_setting("/sys/kernel/security/lsm", text, sizeof(text)) && strstr(text, "bpf"))
		return "the BPF security module";
	return NULL;
}

/* NULL if nothing outside the perf core explains @error: then the rules meet it, and fail. */
static char *explain_refusal(enum access access, int error)
{
	static const char *const names[] = {
		[ACCESS_OWN_TASK] = "perf_event_open",
		[ACCESS_KERNEL] = "counting in the kernel",
		[ACCESS_CPU_WIDE] = "a CPU-wide event",
	};
	int level = paranoid_level();
	bool capable = has_capability(CAP_SYS_ADMIN) || (level < 3 && has_capability(CAP_PERFMON));

	if (error == ENOSYS)
		return xstrdup("there is no perf_event_open: the kernel lacks CONFIG_PERF_EVENTS, "
			       "or this is a user-mode emulator or a sandbox");
	if (error == EMFILE || error == ENFILE)
		return xstrdup(OUT_OF_DESCRIPTORS);
	if (error != EACCES && error != EPERM)
		return NULL;
	if (level == INT_MIN && !capable)
		return xasprintf("%s is refused to a process with no capability; run as root",
				 names[access]);
	if (level > highest_paranoid_level(access) && (!capable || is_in_user_namespace()))
		return xasprintf(
			"perf_event_paranoid is %d, which forbids %s%s; run as root or with %s, "
			"or set kernel.perf_event_paranoid=%d",
			level, names[access],
			capable ? " (capabilities held in a user namespace do not count)" : "",
			level >= 3 ? "CAP_SYS_ADMIN (CAP_PERFMON is not enough)" : "CAP_PERFMON",
			highest_paranoid_level(access));
	if (!security_module())
		return NULL;
	return xasprintf(
		"%s is refused (%s), though not by perf_event_paranoid; look at the policy "
		"of %s",
		names[access], strerror(error), security_module());
}

const char *access_denied(enum access access)
{
	static const char *causes[NR_ACCESSES];
	static bool tried[NR_ACCESSES];
	int error;

	if (tried[access])
		return causes[access];
	tried[access] = true;
	if (access != ACCESS_OWN_TASK)
		causes[access] = access_denied(ACCESS_OWN_TASK);
	else if (seccomp_blocks())
		causes[access] = "a seccomp filter blocks perf_event_open; allow that call in the "
				 "container's profile, or give the container CAP_PERFMON";
	error = causes[access] ? 0 : try_open(access);
	if (error)
		causes[access] = explain_refusal(access, error);
	return causes[access];
}

static bool all_are_of_system_pmus(const struct machine *machine, const struct strings *names)
{
	for_each(name, names->items, names->count) {
		const struct pmu *pmu = find_pmu_labelled(machine, name_part(*name, NAME_PMU));

		if (!pmu || !is_system_pmu(pmu))
			return false;
	}
	return true;
}

const char *why_no_access(const struct machine *machine, const struct strings *names)
{
	if (!is_live(machine))
		return NULL;
	if (access_denied(ACCESS_OWN_TASK) || !access_denied(ACCESS_CPU_WIDE))
		return access_denied(ACCESS_OWN_TASK);
	return all_are_of_system_pmus(machine, names) ? access_denied(ACCESS_CPU_WIDE) : NULL;
}
