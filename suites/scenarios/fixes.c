// SPDX-License-Identifier: GPL-2.0
#include "fixes.h"

#include "engine/defects.h"
#include "engine/fixes.h"
#include "known.h"
#include "probes/limits.h"

FILE_ORDER(1);

/* Most failures have some of these, so they tell no bug from another. */
#define PLAIN_VERBS                                                                               \
	(BIT(DO_READ) | BIT(DO_MAP) | BIT(DO_DRAIN) | BIT(DO_WORK) | BIT(DO_SPIN) | BIT(DO_NAP) | \
	 BIT(DO_PARANOID))

struct witness {
	struct scenario scenario;
	struct step symptom;
};

static struct witness *witness_of(const struct fix *fix)
{
	static struct witness witness;

	witness.scenario = *scenario_of(fix->scenario);
	witness.symptom = witness.scenario.steps[--witness.scenario.nr_steps];
	return &witness;
}

static bool has_symptom(const struct trial *trial, const struct step *symptom)
{
	const uint64_t *with = symptom->with;

	return trial->has_failed && trial->seen.quantity == with[QUANTITY] &&
	       (!with[EVENT] || trial->seen.event == (int)with[EVENT]) &&
	       meets(&trial->seen, with[LEAST], with[MOST]);
}

static bool was_played(const struct witness *witness, const struct trial *trial)
{
	for (size_t place = 0; place < witness->scenario.nr_steps; place++)
		if (trial->was_skipped[place])
			return false;
	return true;
}

/* The model must fail it, and in the bug's own way. Any other failure is for the search to find. */
static bool shows(struct witness *witness, const struct facts *known, struct trial *trial)
{
	struct facts facts = *known;

	facts.patterns &= BIT(FIRST_FIXED_PATTERN) - 1;
	fit_to_pmu(&witness->scenario, &facts);
	/* Some show only if the scheduler plays along. */
	for (int run = 0; run < ATTEMPTS_WHEN_DISTURBED; run++) {
		*trial = try_scenario(&witness->scenario, &facts);
		if (has_symptom(trial, &witness->symptom))
			return confirm_failure(&witness->scenario, &facts, trial) &&
			       has_symptom(trial, &witness->symptom);
		if (has_damaged_kernel(trial) || !was_played(witness, trial))
			break;
	}
	return false;
}

static struct step sum_of_steps(const struct scenario *scenario, uint64_t *verbs)
{
	struct step sum = { 0 };

	for_each(step, scenario->steps, scenario->nr_steps) {
		*verbs |= BIT(step->verb);
		for (enum argument each = EVENT; each < LEAST; each++)
			sum.with[each] |= names_of(each)->is_set ? step->with[each] : 0;
	}
	return sum;
}

static bool has_all_of(const struct scenario *scenario, const struct scenario *part)
{
	uint64_t verbs = PLAIN_VERBS, needed_verbs = 0;
	struct step sum = sum_of_steps(scenario, &verbs),
		    needed = sum_of_steps(part, &needed_verbs);

	for (enum argument each = EVENT; each < LEAST; each++)
		if (needed.with[each] & ~sum.with[each])
			return false;
	return !(needed_verbs & ~verbs);
}

void name_fix_of(const struct scenario *failed, const struct trial *trial,
		 const struct facts *facts)
{
	for_each(fix, fixes, has_damaged_kernel(trial) ? 0 : nr_fixes) {
		struct witness *witness = fix->scenario && !fix->harms ? witness_of(fix) : NULL;
		struct trial own;

		if (witness && witness->symptom.with[QUANTITY] == trial->seen.quantity &&
		    has_all_of(failed, &witness->scenario) && shows(witness, facts, &own))
			rule_note_for(fix_note(fix, facts->release));
	}
}

static void play_witnesses(const struct pmu *pmu, bool are_harmful)
{
	struct facts facts = set_stage(pmu);
	uint64_t played = 0, left_out = 0;

	facts.patterns = find_patterns(&facts);
	for_each(fix, fixes, nr_fixes) {
		struct witness *witness = fix->scenario ? witness_of(fix) : NULL;
		struct trial trial;
		bool has_bug;

		if (!witness || fix->harms != are_harmful ||
		    has_kind(&witness->scenario, KIND_COUNTER) != is_core_pmu(pmu))
			continue;
		/* Every machine of such a series would be harmed, and no update would help. */
		if (are_harmful && may_never_get(fix, facts.release) &&
		    !is_asked_for("scenarios.software.crash-fixes")) {
			left_out++;
			continue;
		}
		/* An earlier rule may have drawn a warning that Linux gives only once. */
		if (are_harmful)
			forget_warnings();
		has_bug = shows(witness, &facts, &trial);
		if (has_bug || has_damaged_kernel(&trial))
			report_failure(&witness->scenario, &trial, has_bug ? fix->name : NULL);
		if (was_played(witness, &trial))
			played++;
		else
			left_out++;
		rule_progress();
		if (trial.has_failed && trial.seen.quantity > FLAW_SPLAT)
			break;
	}
	rule_measure("fixes", played);
	rule_measure("fixes-left-out", left_out);
	if (!evidence(played))
		rule_skip("%s",
			  are_harmful ?
				  "this series of Linux is not known to get these fixes; to risk "
				  "a crash, give the result's whole name to --only" :
				  "this machine can play none of these scenarios");
}

static void check_fixes(const struct pmu *pmu)
{
	if (is_software_pmu(pmu))
		expect_allowance_apart();
	play_witnesses(pmu, false);
}

static void check_crash_fixes(const struct pmu *pmu)
{
	play_witnesses(pmu, true);
}

static bool has_witnesses(const struct pmu *pmu)
{
	return is_software_pmu(pmu) || has_core_counters(pmu);
}

RULE({
	.id = "fixes",
	.says = "The bugs that Linux's stable releases have fixed are gone.",
	.source = "each fix, which a note names",
	.oracle = BY_ABI,
	.breach = WRONG_COUNT,
	.fix = "Update the kernel, or apply the fixes that the notes name.",
	.applies = has_witnesses,
	.needs = DISRUPTIVE | CPU_WIDE_ACCESS,
	.check = check_fixes,
});

RULE({
	.id = "crash-fixes",
	.says = "The warnings, hangs and crashes that Linux's stable releases have fixed are gone.",
	.source = "each fix, which a note names",
	.oracle = BY_ABI,
	.breach = SPLAT,
	.fix = "Update the kernel, or apply the fixes that the notes name.",
	.applies = is_software_pmu,
	.needs = DISRUPTIVE | CPU_WIDE_ACCESS,
	.may_damage = true,
	.check = check_crash_fixes,
});
