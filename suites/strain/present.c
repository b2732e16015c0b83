// SPDX-License-Identifier: GPL-2.0
#include "present.h"

#include "engine/changes.h"

const struct pmu *as_it_is_now(const struct pmu *pmu)
{
	struct pmu *now = rule_alloc(sizeof(*now));
	char type[16];

	if (read_setting(str(PMU_ROOT "/%s/type", pmu->name), type, sizeof(type)))
		rule_skip("the PMU has not had this name since its driver was removed");
	*now = *pmu;
	now->type = parse_decimal(type);
	return now;
}
