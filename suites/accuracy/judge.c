// SPDX-License-Identifier: GPL-2.0
#include "judge.h"

#include <inttypes.h>

#include "probes/excuse.h"

static uint64_t least_of(const struct comparison *comparison, struct range range)
{
	return comparison->whole * range.least / 100;
}

static uint64_t most_of(const struct comparison *comparison, struct range range)
{
	if (comparison->has_no_top)
		return UINT64_MAX;
	return comparison->whole * range.most / 100 + comparison->slack;
}

static bool is_outside(const struct comparison *comparison, struct range range)
{
	return comparison->count < least_of(comparison, range) ||
	       comparison->count > most_of(comparison, range);
}

enum fit judge(const struct comparison *comparison)
{
	const struct bound *bound = comparison->bound;

	if (!is_outside(comparison, bound->likely))
		return WITHIN_BOUNDS;
	if (bound->confirmed_on && bound->confirmed_on(comparison->pmu))
		return WRONG;
	if (bound->architectural_on && bound->architectural_on(comparison->pmu) &&
	    is_outside(comparison, bound->possible))
		return WRONG;
	return UNLIKELY;
}

static struct leniency leniency_of(const struct comparison *comparison)
{
	if (!comparison->count && hypervisor_decides(comparison->pmu))
		return if_guest(comparison->pmu);
	if (judge(comparison) == WRONG)
		return (struct leniency){ 0 };
	return (struct leniency){ .warns = true, .why = "no hardware has confirmed this bound" };
}

void report(const struct comparison *comparison, const char *name, const char *offender,
	    const char *unit)
{
	uint64_t least = least_of(comparison, comparison->bound->likely);
	uint64_t most = most_of(comparison, comparison->bound->likely);

	expect_measured(name, offender, comparison->count, least, most,
			.expected = comparison->has_no_top ?
					    str("at least %" PRIu64 "%s", least, unit) :
					    str("%" PRIu64 " to %" PRIu64 "%s", least, most, unit),
			.leniency = leniency_of(comparison));
}

const struct bound *bound_of(enum subject subject)
{
	const struct bound *bound = bounds;

	while (bound->subject != subject)
		bound++;
	return bound;
}
