// SPDX-License-Identifier: GPL-2.0
/* Takes a CPU offline, and brings it back. */
#include "unplug.h"

#include <unistd.h>

#include "engine/changes.h"
#include "engine/trace.h"
#include "expect.h"
#include "lines.h"

const char *online_file(int cpu)
{
	return str(CPU_ROOT "/cpu%d/online", cpu);
}

/* Such a cpuset never takes a returning CPU back, so a tour of all would leave it empty. */
static bool has_legacy_cpusets(void)
{
	return find_line("/proc/cgroups", "cpuset\t[1-9]*");
}

struct cpuset unpluggable(const struct cpuset *cpus)
{
	struct cpuset victims = { 0 };
	bool only_last = has_legacy_cpusets();

	for_each_cpu(cpu, cpus) {
		if (access(online_file(cpu), F_OK))
			continue;
		if (only_last)
			victims = (struct cpuset){ 0 };
		cpuset_add(&victims, cpu);
	}
	if (only_last)
		rule_note("only one CPU is checked, since cgroup v1 cpusets lose each that goes "
			  "offline");
	return victims;
}

/* The kernel keeps the last CPU, a timekeeper, or one that a deadline task or firmware needs. */
static bool is_policy(int error)
{
	return error == EBUSY || error == EPERM || error == EOPNOTSUPP || error == ENOSPC;
}

bool try_offline(int cpu)
{
	int error = change_setting(online_file(cpu), "0");

	if (error == EACCES || error == EROFS)
		rule_skip("CPUs cannot be taken offline from here (%s); run as root, with /sys "
			  "writable",
			  errno_name(error));
	if (error && !is_policy(error)) {
		expect_call(online_file(cpu), 0, error, .expected = "the CPU goes offline",
			    .warns = true,
			    .leniency.why = "a driver's offline callback may have failed");
	} else if (error) {
		rule_note("not checked: CPU %d, which the kernel keeps online (%s)", cpu,
			  errno_name(error));
	}
	if (!error)
		trace_add(STEP_OFFLINE, cpu, 0, 0);
	return !error;
}

void take_offline(int cpu)
{
	if (!try_offline(cpu))
		rule_skip("the kernel will not take the CPU in cpumask offline");
}

void bring_back(int cpu)
{
	trace_add(STEP_ONLINE, cpu, 0, 0);
	if (changes_undo())
		return;
	rule_breach(online_file(cpu), "the CPU comes back online",
		    "it does not; reboot the machine");
	rule_end();
}
