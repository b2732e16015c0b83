// SPDX-License-Identifier: GPL-2.0
/* One event on one CPU is not the PMU: each CPU counts, and so does each of its counters. */
#include <inttypes.h>

#include "engine/access.h"
#include "engine/options.h"
#include "probes/affinity.h"
#include "probes/errata.h"
#include "probes/excuse.h"
#include "probes/idle.h"
#include "probes/instructions.h"

FILE_ORDER(1);

#define MAN_PAGE "perf_event_open(2)"

/* Returns who holds the counters of that CPU, if that is why it could not be checked. */
static const char *expect_runs(const struct pmu *pmu, int cpu)
{
	struct probe probe = working_event_on(pmu, cpu, THAT_IS_PINNED);
	struct holders holders;

	count_visit();
	if (evidence(probe_runs(&probe)))
		return NULL;
	holders = find_holders(pmu, all_counters_missing(pmu));
	/* Its holder may have left before we looked. */
	if (probe_runs(&probe))
		return NULL;
	rule_breach(str("a pinned event on CPU %d", cpu), "it gets a counter, and runs",
		    "it opened, but is never scheduled", .leniency = if_held(holders));
	return holders.certainty == HOLDS ? holders.who : NULL;
}

static void check_runs(const struct pmu *pmu)
{
	struct probe control = working_event(pmu, THAT_OPENS);
	struct cpuset cpus = control.pid == 0 ? cpus_to_visit(pmu) : pmu_cpus(pmu);
	const char *holder = NULL;

	keep_pmu_set_up(pmu);
	cpuset_add(&cpus, control.cpu);
	for_each_cpu(cpu, &cpus)
		holder = expect_runs(pmu, cpu) ?: holder;
	if (holder)
		rule_skip("no counter is free; %s holds them", holder);
}

RULE({
	.id = "runs",
	.says = "A pinned event gets a counter and runs, on each of the PMU's CPUs.",
	.source = "commit 61d038627343 (arm_pmu: fix event CPU filtering)",
	.oracle = BY_ABI,
	.breach = BROKEN_PROMISE,
	.fix = "Look at why add() refuses an event on an empty PMU, and at filter().",
	.applies = is_countable,
	.needs = LIVE_KERNEL,
	.check = check_runs,
});

static void expect_counts(struct probe probe, bool is_control, const char *what, int cpu)
{
	/* A task's event may be tied to the CPU, or follow the task there. */
	for (int tied = 0; tied <= 1; tied++) {
		const char *offender =
			str("%s of a task on CPU %d%s", what, cpu, tied ? ", tied to it" : "");
		struct reading reading;

		probe.cpu = tied ? cpu : -1;
		if (probe.cpu < 0 && (int)probe.attr.type != probe.pmu->type)
			continue;
		reading = probe_counts(&probe);
		if (!reading.time_running)
			end_without_counter(&probe, -1, ANY_INTERFERENCE);
		expect_at_least(
			offender, reading.count, 1, .expected = "a count above 0 for a busy loop",
			.seen = str("0, after running for %" PRIu64 " of %" PRIu64 " ns",
				    reading.time_running, reading.time_enabled),
			.leniency = is_control ? (struct leniency){ 0 } : if_guest(probe.pmu));
	}
}

static void counts_on(const struct pmu *pmu, int cpu)
{
	struct probe instructions;

	pin_to_cpu(cpu);
	expect_counts(working_event_on(pmu, cpu, THAT_RUNS), true,
		      is_core_pmu(pmu) ? "cycles" : "cpu-clock", cpu);
	if (find_instructions(pmu, &instructions))
		expect_counts(instructions, false, "instructions", cpu);
}

static void check_counts(const struct pmu *pmu)
{
	keep_pmu_set_up(pmu);
	visit_each_cpu(pmu, counts_on);
}

RULE({
	.id = "counts",
	.says = "Cycles, and instructions if advertised, count a busy task on each of the "
		"PMU's CPUs.",
	.source = MAN_PAGE ": PERF_COUNT_HW_CPU_CYCLES",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Check the per-CPU enable, and that firmware leaves the counters on.",
	.applies = counts_our_work,
	.needs = LIVE_KERNEL,
	.check = check_counts,
});

/* A host's own watchdog takes one of the counters that its guests are told of. */
static bool host_may_hold_one(const struct probe *probe,
			      const struct counter_comparison *comparison, int size)
{
	return hypervisor_decides(probe->pmu) && !options.exclusive && size > 1 &&
	       __builtin_popcountll(comparison->wrong) == 1 &&
	       !comparison->counts[__builtin_ctzll(comparison->wrong)] &&
	       !compare_counters(probe, size - 1).wrong;
}

static bool expect_alike(const struct probe *probe, int size, const char *what)
{
	struct counter_comparison comparison = compare_counters(probe, size);
	bool is_excused = host_may_hold_one(probe, &comparison, size);

	if (is_excused)
		rule_note(
			"on CPU %d, one counter fewer all count: the host may keep one for itself; "
			"with --exclusive this fails",
			probe->cpu);
	expect_counters_alike(&comparison, size, probe->cpu, what, is_excused);
	return !comparison.wrong;
}

/* Stops at the first mode that is wrong, so that a dead counter is named once. */
static bool expect_alike_in_each_mode(struct probe probe, int size, const char *event)
{
	static const struct {
		const char *name;
		bool user, kernel;
	} modes[] = { { "in all modes", true, true },
		      { "in user mode", true, false },
		      { "in the kernel", false, true } };

	for_each(mode, modes, COUNT_OF(modes)) {
		probe.attr.exclude_user = !mode->user;
		probe.attr.exclude_kernel = probe.attr.exclude_hv = !mode->kernel;
		if ((mode->kernel && access_denied(ACCESS_KERNEL)) ||
		    lacks_mode_filter(&probe, probe_errno(&probe)))
			continue;
		if (!expect_alike(&probe, size, str("%s %s", event, mode->name)))
			return false;
	}
	return true;
}

static void every_counter_on(const struct pmu *pmu, int cpu)
{
	struct probe probe = working_event_on(pmu, cpu, THAT_COUNTS);
	int size = count_free_counters(&probe, MAX_EVENTS_AT_ONCE);

	rule_measure_least("counters-checked", size);
	if (!expect_alike_in_each_mode(probe, size, "cycles") || !find_instructions(pmu, &probe))
		return;
	/* They may have a fixed counter of their own. */
	probe.cpu = cpu;
	if (!probe_counts(&probe).count)
		rule_note_once("only cycles are checked, as instructions never count");
	else
		expect_alike_in_each_mode(probe, count_free_counters(&probe, MAX_EVENTS_AT_ONCE),
					  "instructions");
}

static void check_every_counter(const struct pmu *pmu)
{
	struct cpuset cpus;

	skip_for_erratum(pmu, QEMU_COUNTS_ON_ONE_COUNTER);
	keep_pmu_set_up(pmu);
	note_held_counters(pmu);
	if (access_denied(ACCESS_KERNEL))
		rule_note("only user mode is checked: %s", access_denied(ACCESS_KERNEL));
	if (!pmu->machine->identity.emulated) {
		visit_each_cpu(pmu, every_counter_on);
		return;
	}
	/* An emulator's CPUs stall each other, and a stall can make a wrong filter look right. */
	cpus = cpus_to_visit(pmu);
	for_each_cpu(cpu, &cpus) {
		count_visit();
		every_counter_on(pmu, cpu);
	}
}

RULE({
	.id = "every-counter",
	.says = "On each CPU, all members of the largest group count alike, in each "
		"privilege mode.",
	.source = MAN_PAGE ": group_fd",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = "Check the number of counters that firmware or the hypervisor reports, and "
	       "the driver's way from an index to a counter's registers.",
	.applies = has_core_counters,
	.needs = LIVE_KERNEL,
	.check = check_every_counter,
});

/* Whether cycles go on in idle is the CPU's choice, and may differ between its counters. */
static void expect_kept_over_idle(const struct full_group *full, int index)
{
	struct reading reading;
	bool leapt, lost;

	if (!counter_try_read(full->group.fds[index], &reading))
		return;
	leapt = is_impossible(reading, MAX_CYCLES_PER_NS);
	lost = reading.count < ROUNDS_BEFORE_IDLE / MAX_ROUNDS_PER_CYCLE &&
	       reading.time_running == reading.time_enabled;
	expect_that(!leapt && !lost, counter_text(index, full->probe.cpu),
		    leapt ? "idle adds no more cycles than fit in its time" :
			    "idle keeps the cycles from before it",
		    str("%" PRIu64 " in %" PRIu64 " ns", reading.count, reading.time_enabled));
}

static void expect_alike_after_idle(const struct full_group *full)
{
	struct counter_comparison comparison;

	for (int index = 0; index < full->group.size; index++)
		expect_kept_over_idle(full, index);
	comparison = compare_members(full);
	expect_counters_alike(&comparison, full->group.size, full->probe.cpu, "cycles after idle",
			      false);
}

static void after_idle_on(const struct pmu *pmu, int cpu)
{
	judge_after_idle(pmu, cpu, false, expect_alike_after_idle);
}

static void check_after_idle(const struct pmu *pmu)
{
	keep_pmu_set_up(pmu);
	visit_each_cpu(pmu, after_idle_on);
}

RULE({
	.id = "after-idle",
	.says = "Every counter of each CPU keeps its count while that CPU is idle, and "
		"goes on afterwards.",
	.source = "drivers/perf/arm_pmu.c: cpu_pm_pmu_notify",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.component = OF_FIRMWARE,
	.fix = "Save and restore the PMU around idle states that switch it off, and check "
	       "that firmware describes those states truly.",
	.applies = has_core_counters,
	.needs = CPU_WIDE_ACCESS,
	.check = check_after_idle,
});
