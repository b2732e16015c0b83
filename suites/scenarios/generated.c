// SPDX-License-Identifier: GPL-2.0
/* The search: rounds of generated scenarios, which cover every combination. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/options.h"
#include "fixes.h"
#include "known.h"
#include "probes/limits.h"
#include "scenario/features.h"
#include "workloads/workload.h"

#define FIXED_SEED 1
/* The later ones are for the pairs that were planned, and did not get played. */
#define FIXED_ROUNDS 6
#define MAX_UNREPEATED_NOTES 3
#define WATCH_US 50000

struct search {
	int strength, rounds;
	uint64_t seed, seconds;
};

/* The watcher reads these if the player hangs or dies. */
static struct shared {
	struct scenario scenario;
	uint64_t scenarios, checks, exact_checks, unrepeated, covered;
} *shared;

/* Returns false if the search cannot go on. */
static bool pursue(const struct facts *facts, struct trial *trial)
{
	static struct strings met, reported; /* by their names, before shrinking and after */
	struct scenario *scenario = &shared->scenario;
	const char *name = name_of_failure(scenario, trial);

	for_each(earlier, met.items, has_damaged_kernel(trial) ? 0 : met.count)
		if (strcmp(*earlier, name) == 0)
			return true;
	if (!confirm_failure(scenario, facts, trial)) {
		if (shared->unrepeated++ < MAX_UNREPEATED_NOTES)
			rule_note("scenario %" PRIu64
				  " gave a wrong \"%s\", but not when it was repeated",
				  shared->scenarios, name);
		return true;
	}
	strings_add(&met, name);
	shrink_failure(scenario, facts, trial);
	if (strings_add_once(&reported, name_of_failure(scenario, trial))) {
		report_failure(scenario, trial, NULL);
		name_fix_of(scenario, trial, facts);
	}
	return !has_damaged_kernel(trial) && !options.first_failure &&
	       met.count < MAX_SCENARIO_FAILURES;
}

/* A property counts once the kernel has been asked for it, and a step once it was taken. */
static void note_coverage(struct coverage *played, const struct theme *theme,
			  const struct trial *trial)
{
	feature_t features[MAX_THEME];
	size_t count = 0;

	for (size_t i = 0; i < theme->count; i++)
		if (theme->steps[i] != NOT_PLAYED && !trial->was_skipped[theme->steps[i]] &&
		    (trial->took_effect[theme->steps[i]] || theme->features[i]->verb != DO_OPEN ||
		     i < (size_t)played->strength))
			features[count++] = theme->features[i];
	cover(played, features, count);
	shared->covered = played->count;
}

static void play_rounds(const struct search *search, const struct facts *facts)
{
	struct planner *planner = unforked_memory(sizeof(*planner));
	struct coverage *played = unforked_memory(sizeof(*played));
	uint64_t deadline =
		search->seconds ? monotonic_ns() + search->seconds * 1000 * NS_IN_MS : UINT64_MAX;
	struct theme theme;

	planner->random = search->seed;
	played->strength = search->strength;
	for (int round = 0; round < search->rounds; round++) {
		begin_round(planner, search->strength, search->seconds ? NULL : played);
		while (next_theme(planner, &theme)) {
			struct trial trial;

			if (monotonic_ns() > deadline)
				return;
			/* With a seed each, a change to some scenarios leaves the others alone. */
			compose(&theme, facts, random_below(&planner->random, UINT64_MAX),
				&shared->scenario);
			fit_to_pmu(&shared->scenario, facts);
			stage->is_hurried = true;
			trial = try_scenario(&shared->scenario, facts);
			stage->is_hurried = false;
			shared->scenarios++;
			shared->checks += trial.checks;
			shared->exact_checks += trial.exact_checks;
			note_coverage(played, &theme, &trial);
			if (trial.has_failed && !pursue(facts, &trial))
				return;
		}
	}
}

/* Task 0 makes most calls itself, so another process has to see it hang or die. */
static void watch(pid_t player)
{
	struct trial trial = { .has_failed = true, .seen = { FLAW_HANG, 0, 1 } };
	uint32_t steps = 0;
	int status = 0;

	for (int64_t still_us = 0; !waitpid(player, &status, WNOHANG); still_us += WATCH_US) {
		if (still_us / 1000 > 2L * stage->setting.timeout_ms) {
			status = -1;
			break;
		}
		still_us = steps == stage->steps_played ? still_us : 0;
		steps = stage->steps_played;
		rule_progress();
		sleep_us(WATCH_US);
	}
	if (!status)
		return;
	trial.seen.quantity = status < 0 ? FLAW_HANG : FLAW_DEATH;
	trial.step = shared->scenario.nr_steps - 1;
	report_failure(&shared->scenario, &trial, NULL);
}

static void search_on(const struct pmu *pmu, struct search search)
{
	struct facts facts = set_stage(pmu);
	uint64_t combinations = list_features(&facts, search.strength), began_at;
	const char *name = search.strength > 2 ? "triples" : "pairs";
	pid_t player;

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	facts.patterns = find_patterns(&facts);
	began_at = monotonic_ns();
	player = shared == MAP_FAILED ? -1 : fork();
	if (player < 0)
		rule_skip("no process can be started; see ulimit -u and -v");
	if (!player) {
		play_rounds(&search, &facts);
		_exit(0);
	}
	watch(player);
	rule_measure("scenarios", shared->scenarios);
	rule_measure("ms", (monotonic_ns() - began_at) / NS_IN_MS);
	rule_measure(name, combinations);
	rule_measure(str("%s-played", name), shared->covered);
	rule_measure("checks", shared->checks);
	rule_measure("exact-checks", shared->exact_checks);
	rule_measure("unrepeated", shared->unrepeated);
	evidence(shared->exact_checks);
}

static void check_pairs(const struct pmu *pmu)
{
	search_on(pmu, (struct search){ 2, FIXED_ROUNDS, FIXED_SEED, 0 });
}

static void check_triples(const struct pmu *pmu)
{
	search_on(pmu, (struct search){ 3, 1, FIXED_SEED, scenario_seconds() });
}

static void check_fresh(const struct pmu *pmu)
{
	uint64_t seed = scenario_seed(), seconds = scenario_seconds();

	rule_measure("seed", seed);
	search_on(pmu, (struct search){ 2, seconds ? INT_MAX : FIXED_ROUNDS, seed, seconds });
}

static bool wants_fresh(const struct pmu *pmu)
{
	return (options.seed || options.duration) && has_stage(pmu);
}

#define SEARCH_RULE(...)                                                                       \
	RULE({ .source = "perf_event_open(2), and docs/scenarios.md for how it is read",       \
	       .oracle = BY_ABI,                                                               \
	       .breach = WRONG_COUNT,                                                          \
	       .fix = "Read the failure's steps; `pmucheck repro` makes a C program of them.", \
	       .may_damage = true,                                                             \
	       __VA_ARGS__ })

SEARCH_RULE(.id = "pairs", .check = check_pairs, .applies = has_stage,
	    .needs = DISRUPTIVE | CPU_WIDE_ACCESS,
	    .says = "Every pair of features and steps gives the errnos, counts, times, records and "
		    "signals that Linux promises.");

SEARCH_RULE(.id = "triples", .check = check_triples, .applies = has_stage,
	    .needs = DISRUPTIVE | CPU_WIDE_ACCESS | THOROUGH,
	    .says = "So does every triple of those that take little time.");

SEARCH_RULE(.id = "fresh", .check = check_fresh, .applies = wants_fresh,
	    .needs = DISRUPTIVE | CPU_WIDE_ACCESS,
	    .says = "So do the scenarios of --seed, for the time of --duration.");
