// SPDX-License-Identifier: GPL-2.0
#include "owners.h"

#include <stdlib.h>
#include <string.h>

static const char *owner_of(const struct result *result)
{
	const char *mark = result->verdict == VERDICT_SKIP && result->cause ?
				   strstr(result->cause, OWNER_MARK) :
				   NULL;

	return mark ? mark + strlen(OWNER_MARK) : NULL;
}

static bool contradict(const struct result *dependant, const struct result *owner)
{
	return owner->verdict == VERDICT_PASS && owner_of(dependant) &&
	       strcmp(owner_of(dependant), owner->name) == 0;
}

static void report(struct result *result, const struct result *dependant)
{
	const char *owner = owner_of(dependant);
	char *cause =
		xasprintf("the PMU works only at times: %s held, but %s found that %.*s", owner,
			  dependant->name, (int)(owner - strlen(OWNER_MARK) - dependant->cause),
			  dependant->cause);

	result_make_error(result, cause);
	free(cause);
}

void owners_judge(struct result *result, const struct results *earlier)
{
	/* Places in @earlier. Most runs have none, and then a pass costs nothing. */
	static size_t *dependants, nr_dependants;

	for_each(place, dependants, nr_dependants)
		if (contradict(&earlier->items[*place], result))
			report(result, &earlier->items[*place]);
	if (!owner_of(result))
		return;
	for_each_result(owner, earlier)
		if (contradict(result, owner))
			report(result, result);
	*APPEND(dependants, nr_dependants) = earlier->count;
}
