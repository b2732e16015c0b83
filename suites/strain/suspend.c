// SPDX-License-Identifier: GPL-2.0
/* Open events go on after the machine has been suspended. */
#include <inttypes.h>
#include <sys/timerfd.h>
#include <time.h>

#include "engine/changes.h"
#include "probes/affinity.h"
#include "probes/await.h"

FILE_ORDER(2);

#define POWER_STATE "/sys/power/state"
/* The kernel refuses to suspend within two seconds of an alarm. */
#define FIRST_ALARM_S 4
#define ALARMS 10

struct sleeper {
	struct probe probe;
	int fd;
	uint64_t count;
	struct sleeper *next;
};

/* Each is twice as far off as the last, so that one is left however long suspending takes. */
static void set_alarms(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_BOOTTIME_ALARM, &now))
		rule_skip("the machine has no clock that can wake it");
	for (int alarm = 0; alarm < ALARMS; alarm++) {
		struct itimerspec when = { .it_value.tv_sec = FIRST_ALARM_S << alarm };
		int fd = timerfd_create(CLOCK_BOOTTIME_ALARM, 0);

		if (fd < 0 || timerfd_settime(fd, 0, &when, NULL))
			rule_skip("an alarm to wake up by cannot be set (%s); run as root",
				  errno_name(errno));
	}
}

static bool goes_on(struct sleeper *sleeper)
{
	const struct pmu *pmu = sleeper->probe.pmu;
	struct reading reading = counter_read(sleeper->fd);
	enum wait_end end;

	if (counts_our_work(pmu))
		pin_to_cpu(sleeper->probe.cpu);
	end = await_progress(&sleeper->probe, sleeper->fd,
			     counts_our_work(pmu) ? HAS_COUNTED : HAS_RUN, TIMEOUT_COUNT, &reading);
	sleeper->count = reading.count;
	return end == PROGRESSED;
}

/* CPU-wide, since a task's events leave the PMU when it is frozen. Others report one that is dead.
 */
static void add_sleeper(struct sleeper **list, struct probe probe, int cpu)
{
	struct sleeper *sleeper = rule_alloc(sizeof(*sleeper));

	probe.pid = -1;
	probe.cpu = cpu;
	probe.attr.disabled = 0;
	*sleeper = (struct sleeper){ .probe = probe, .fd = probe_open(&probe), .next = *list };
	if (sleeper->fd >= 0 && goes_on(sleeper))
		*list = sleeper;
	rule_progress();
}

static struct sleeper *start_sleepers(const struct machine *machine)
{
	struct sleeper *list = NULL;
	struct probe probe;

	for_each_pmu(pmu, machine) {
		struct cpuset cpus = pmu_cpus(pmu);

		if (!is_hardware_pmu(pmu) || !must_open(pmu) || !find_working_probe(pmu, &probe))
			continue;
		for_each_cpu(cpu, &cpus)
			if (is_core_pmu(pmu) ? cpuset_has(allowed_cpus(), cpu) : cpu == probe.cpu)
				add_sleeper(&list, probe, cpu);
	}
	return list;
}

static void check_suspend(const struct pmu *whole)
{
	struct sleeper *sleepers = start_sleepers(whole->machine);
	int error;

	if (!sleepers)
		rule_skip("it needs a hardware PMU that counts");
	set_alarms();
	/* To idle, which needs nothing of the firmware, and keeps every CPU online. */
	error = write_setting(POWER_STATE, "freeze");
	if (error)
		rule_skip("the machine does not suspend to idle (%s from " POWER_STATE ")",
			  errno_name(error));
	for (struct sleeper *sleeper = sleepers; sleeper; sleeper = sleeper->next) {
		const struct pmu *pmu = sleeper->probe.pmu;
		const char *offender = str("%s on CPU %d", pmu->name, sleeper->probe.cpu);
		uint64_t before = sleeper->count;

		if (expect_that(goes_on(sleeper), offender, "its event goes on after resume",
				"it stands still"))
			expect_at_least(
				offender, sleeper->count, before,
				.expected =
					str("a count of at least %" PRIu64 ", as before", before),
				.excused = has_quirk(pmu, MAY_DECREASE));
		rule_progress();
	}
}

RULE({
	.id = "suspend",
	.says = "An open event of each hardware PMU keeps its count, and goes on, after "
		"the "
		"machine has been suspended to idle.",
	.source = "drivers/perf/arm_pmu.c: cpu_pm_pmu_notify",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.component = OF_FIRMWARE,
	.fix = "Stop the counters before the PMU loses power, and program them again "
	       "after.",
	.needs = CPU_WIDE_ACCESS | DISRUPTIVE | THOROUGH,
	.may_damage = true,
	.check = check_suspend,
	.whole_system = true,
});
