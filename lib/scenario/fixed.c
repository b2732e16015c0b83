// SPDX-License-Identifier: GPL-2.0
#include "fixed.h"

#include "verdict.h"

static struct probe working;
static struct facts facts;

void begin_steps(struct probe control)
{
	working = control;
	facts = set_small_stage(&working);
}

/* A counter is pinned, so that read() tells if another user has taken it. */
static void fit_to_user(struct step *opening)
{
	uint64_t *with = opening->with;

	if (with[KIND] == KIND_COUNTER && !is_core_pmu(working.pmu))
		with[KIND] = KIND_FAULTS;
	if (with[KIND] != KIND_COUNTER)
		with[ATTR_BITS] |= BIT(EXCLUDE_KERNEL);
	else if (!with[GROUP])
		with[ATTR_BITS] |= BIT(PINNED);
}

bool(expect_steps)(const char *offender, const char *steps)
{
	struct scenario *scenario = scenario_of(steps);

	for_each(step, scenario->steps, scenario->nr_steps)
		if (step->verb == DO_OPEN)
			fit_to_user(step);
	rule_progress();
	return expect_scenario(&facts, scenario, offender, &working);
}

void(expect_refusal)(const char *offender, const char *steps, const char *errnos)
{
	expect_steps(offender, str("%s; expect errno 0 most=%s", steps, errnos));
}
