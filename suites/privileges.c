// SPDX-License-Identifier: GPL-2.0
/* perf_event_paranoid and capabilities let in whom they should, and nobody else. */
#include <limits.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/access.h"
#include "engine/changes.h"
#include "probes/control.h"

#define SECURITY_DOC "Documentation/admin-guide/perf-security.rst"
#define NO_CAPABILITY (-1)
/* Above this, distributions add meanings of their own. */
#define HIGHEST_MAINLINE_LEVEL 2
#define CANNOT_DROP 255

static bool is_guarded(const struct pmu *pmu)
{
	return is_device_pmu(pmu) || is_software_pmu(pmu);
}

/* Drops every other capability, for good. */
static bool keep_only(cap_value_t capability)
{
	cap_t wanted = cap_init();
	bool done;

	if (capability != NO_CAPABILITY) {
		cap_set_flag(wanted, CAP_PERMITTED, 1, &capability, CAP_SET);
		cap_set_flag(wanted, CAP_EFFECTIVE, 1, &capability, CAP_SET);
	}
	done = cap_set_proc(wanted) == 0;
	cap_free(wanted);
	return done;
}

static int errno_holding(const struct probe *probe, cap_value_t capability)
{
	pid_t child = fork();
	int status;

	if (child == 0) {
		if (!keep_only(capability))
			_exit(CANNOT_DROP);
		_exit(probe_syscall(probe) < 0 ? errno : 0);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		rule_skip("no child process can be started; see ulimit -u");
	if (!WIFEXITED(status)) {
		rule_breach(probe_text(probe), "an answer", "the caller was killed");
		rule_end();
	}
	if (WEXITSTATUS(status) == CANNOT_DROP)
		rule_skip("this process may not change its capabilities; allow capset()");
	return WEXITSTATUS(status);
}

static const char *credentials_text(cap_value_t capability, int level)
{
	return str("%s at paranoid %d",
		   capability == NO_CAPABILITY ? "no capability" :
		   capability == CAP_PERFMON   ? "only CAP_PERFMON" :
						 "only CAP_SYS_ADMIN",
		   level);
}

/* Returns whether there was something to expect. */
static bool judge(const struct probe *probe, enum access access, cap_value_t capability, int level)
{
	bool open_to_all = level <= highest_paranoid_level(access);
	bool allowed = open_to_all || capability != NO_CAPABILITY;
	bool forbidden = capability == NO_CAPABILITY && !open_to_all &&
			 (access != ACCESS_OWN_TASK || level <= HIGHEST_MAINLINE_LEVEL);
	int error, wanted = 0;

	if (level > HIGHEST_MAINLINE_LEVEL && capability != CAP_SYS_ADMIN)
		allowed = false;
	/* Other drivers may ask for more than the core does. */
	if (capability == NO_CAPABILITY && !is_core_pmu(probe->pmu) && !is_software_pmu(probe->pmu))
		allowed = false;
	if (!allowed && !forbidden)
		return false;
	error = errno_holding(probe, capability);
	if (!allowed)
		wanted = error == EPERM ? EPERM : EACCES;
	expect_open(str("%s with %s", probe_text(probe), credentials_text(capability, level)),
		    wanted, error);
	return true;
}

/* Tries each kind of access that the PMU has. Returns how many were judged. */
static int judge_accesses(const struct pmu *pmu, cap_value_t capability, int level)
{
	struct probe probe = working_event(pmu, THAT_OPENS);
	int judged = 0;

	for (enum access access = ACCESS_OWN_TASK; access < NR_ACCESSES; access++) {
		probe.pid = access == ACCESS_CPU_WIDE ? -1 : 0;
		probe.attr.exclude_kernel = access == ACCESS_OWN_TASK;
		/* Where the PMU allows it, ask for one privilege at a time. */
		if (access == ACCESS_CPU_WIDE) {
			probe.attr.exclude_kernel = 1;
			probe.attr.exclude_kernel =
				!probe_errno(&probe) || access_denied(ACCESS_KERNEL);
		}
		/* The control opens for us, or lacks nothing but the privilege. */
		if (!probe_errno(&probe) ||
		    (access_denied(access) && !is_system_pmu(pmu) && pmu->driver.kind != PMU_OTHER))
			judged += judge(&probe, access, capability, level);
	}
	return judged;
}

static void judge_present_level(const struct pmu *pmu, cap_value_t capability)
{
	int level = paranoid_level();

	if (level == INT_MIN)
		rule_skip(PARANOID_PATH " cannot be read; mount /proc");
	if (capability != NO_CAPABILITY && !has_capability(capability))
		rule_skip("this process has no such capability to keep; run as root");
	if (capability != NO_CAPABILITY && level <= highest_paranoid_level(ACCESS_CPU_WIDE))
		rule_skip("perf_event_paranoid is %d, so no capability is needed; set it to 2",
			  level);
	if (!judge_accesses(pmu, capability, level))
		rule_skip("perf_event_paranoid is %d, at which this is up to the driver or the "
			  "distribution; set it to 2, as the every-level rule does",
			  level);
}

static void unprivileged(const struct pmu *pmu)
{
	judge_present_level(pmu, NO_CAPABILITY);
}

RULE({
	.id = "unprivileged",
	.says = "Without capabilities, a process gets what perf_event_paranoid allows, and "
		"no more.",
	.source = SECURITY_DOC,
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at perf_allow_kernel() and perf_allow_cpu(), and at what calls them.",
	.applies = is_guarded,
	.needs = LIVE_KERNEL,
	.is_shared = true,
	.check = unprivileged,
});

static void cap_perfmon(const struct pmu *pmu)
{
	judge_present_level(pmu, CAP_PERFMON);
}

RULE({
	.id = "cap-perfmon",
	.says = "CAP_PERFMON alone lifts perf_event_paranoid up to level 2.",
	.source = SECURITY_DOC,
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Test perfmon_capable(), not capable(CAP_SYS_ADMIN).",
	.applies = is_guarded,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = cap_perfmon,
});

static void cap_sys_admin(const struct pmu *pmu)
{
	judge_present_level(pmu, CAP_SYS_ADMIN);
}

RULE({
	.id = "cap-sys-admin",
	.says = "CAP_SYS_ADMIN alone lifts perf_event_paranoid.",
	.source = SECURITY_DOC,
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Test perfmon_capable(), which accepts both capabilities.",
	.applies = is_guarded,
	.needs = CPU_WIDE_ACCESS,
	.is_shared = true,
	.check = cap_sys_admin,
});

static void every_level(const struct pmu *pmu)
{
	int judged = 0;

	for (int level = HIGHEST_MAINLINE_LEVEL; level >= -1; level--) {
		int error = change_setting(PARANOID_PATH, str("%d", level));

		if (error)
			rule_skip(PARANOID_PATH " cannot be written (%s); run as root",
				  errno_name(error));
		judged += judge_accesses(pmu, NO_CAPABILITY, level);
		if (level == HIGHEST_MAINLINE_LEVEL && has_capability(CAP_PERFMON))
			judged += judge_accesses(pmu, CAP_PERFMON, level);
	}
	if (!judged)
		rule_skip("at every level, who may open this PMU is up to its driver");
}

RULE({
	.id = "every-level",
	.says = "Each level of perf_event_paranoid, from -1 to 2, allows what it "
		"documents.",
	.source = "Documentation/admin-guide/sysctl/kernel.rst: perf_event_paranoid",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at the comparisons in perf_allow_kernel() and perf_allow_cpu().",
	.applies = is_guarded,
	.needs = CPU_WIDE_ACCESS | DISRUPTIVE,
	.is_shared = true,
	.check = every_level,
});

SUITE_MAIN("privileges", "any PMU that opens")
