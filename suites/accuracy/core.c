// SPDX-License-Identifier: GPL-2.0
/* A core PMU's events stay within their bounds. */
#include "engine/options.h"
#include "probes/affinity.h"
#include "trials.h"

FILE_ORDER(1);

#define SOURCE "include/uapi/linux/perf_event.h, and each architecture's list of events"
#define FIX "Check the event's number in sysfs and in the driver's maps, and see the CPU's errata."

struct progress {
	const char *obstacle;
	int cpu; /* -1 on the usual one */
	struct strings tried, shown_alive; /* events; the latter met a bound that 0 would break */
	const char *lost_proof; /* why such a bound could not be tried */
};

static void take_trial(const struct trial *trial, void *context)
{
	struct progress *progress = context;
	const char *event = str("%s%s", trial->listed ? "events/" : "", trial->name);
	const char *against = trial->bound->of_event;
	const char *offender = str("%s in %s%s%s", event, trial->work->name,
				   against ? ", against " : "", against ?: "");

	if (trial->obstacle) {
		progress->obstacle = trial->obstacle;
		if (trial->bound->likely.least && trial->work->obstacle)
			progress->lost_proof = str("%s: %s", offender, trial->obstacle);
		rule_note_once(str("not checked: %s: %s", offender, trial->obstacle));
		return;
	}
	strings_add_once(&progress->tried, event);
	if (trial->bound->likely.least)
		strings_add_once(&progress->shown_alive, event);
	report(&trial->comparison,
	       str("%s%s in %s%s", progress->cpu < 0 ? "" : str("cpu%d.", progress->cpu), event,
		   trial->work->name, against ? ".against-l2" : ""),
	       offender, progress->cpu < 0 ? "" : str(" on CPU %d", progress->cpu));
}

static void check_on_cpu(const struct pmu *pmu, enum subject subject, int cpu,
			 struct progress *progress)
{
	struct probe control = begin_trials(pmu, cpu);

	for_each(bound, bounds, nr_bounds)
		if (bound->subject == subject)
			run_trials(&control, bound, take_trial, progress);
}

static void check_subject(const struct pmu *pmu, enum subject subject)
{
	struct progress progress = { .cpu = -1 };
	struct cpuset others;
	int usual = probe_for(pmu).cpu;

	check_on_cpu(pmu, subject, usual, &progress);
	if (!progress.tried.count)
		rule_skip("%s", progress.obstacle ?: "the PMU has no such event");
	if (progress.shown_alive.count < progress.tried.count)
		rule_skip("a dead event would meet all the bounds that could be tried; not "
			  "checked: %s",
			  progress.lost_proof ?: progress.obstacle);
	if (!options.thorough)
		return;
	others = cpus_to_visit(pmu);
	cpuset_remove(&others, usual);
	for_each_cpu(cpu, &others) {
		progress.cpu = cpu;
		check_on_cpu(pmu, subject, cpu, &progress);
	}
}

static void check_instructions(const struct pmu *pmu)
{
	check_subject(pmu, OF_INSTRUCTIONS);
}

RULE({
	.id = "instructions",
	.says = "Instruction events count the instructions of known loops.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_instructions,
});

static void check_branches(const struct pmu *pmu)
{
	check_subject(pmu, OF_BRANCHES);
}

RULE({
	.id = "branches",
	.says = "Branch events count the branches of known loops.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_branches,
});

static void check_mispredictions(const struct pmu *pmu)
{
	check_subject(pmu, OF_MISPREDICTIONS);
}

RULE({
	.id = "mispredictions",
	.says = "Half of all random branches are mispredicted, and next to none in a "
		"plain loop.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_mispredictions,
});

static void check_loads(const struct pmu *pmu)
{
	check_subject(pmu, OF_LOADS);
}

RULE({
	.id = "loads",
	.says = "Load events count the loads of a known loop, and next to none where it "
		"has none.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_loads,
});

static void check_stores(const struct pmu *pmu)
{
	check_subject(pmu, OF_STORES);
}

RULE({
	.id = "stores",
	.says = "Store events count the stores of a known loop.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = WRONG_COUNT,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_stores,
});

static void check_caches(const struct pmu *pmu)
{
	check_subject(pmu, OF_CACHES);
}

RULE({
	.id = "caches",
	.says = "A chase of pointers misses each cache that it overflows, and none that "
		"it fits in.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = UNCONFIRMED_BOUND,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_caches,
});

static void check_tlb(const struct pmu *pmu)
{
	check_subject(pmu, OF_TLB);
}

RULE({
	.id = "tlb",
	.says = "Loads from many pages miss the TLB, and loads from one do not.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = UNCONFIRMED_BOUND,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_tlb,
});

static void check_last_level(const struct pmu *pmu)
{
	check_subject(pmu, OF_LAST_LEVEL);
}

RULE({
	.id = "last-level",
	.says = "Last-level events see the loads that go to memory, and no more than pass "
		"the L2.",
	.source = SOURCE,
	.oracle = BY_ARCHITECTURE,
	.breach = UNCONFIRMED_BOUND,
	.component = OF_SILICON,
	.fix = FIX,
	.applies = is_core_pmu,
	.needs = REAL_HARDWARE,
	.check = check_last_level,
});
