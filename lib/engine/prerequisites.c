// SPDX-License-Identifier: GPL-2.0
#include "prerequisites.h"

#include <stdlib.h>
#include <string.h>

static bool contradict(const struct result *dependant, const struct result *prerequisite)
{
	return prerequisite->verdict == VERDICT_PASS && dependant->tag.kind == TAG_PREREQUISITE &&
	       strcmp(dependant->tag.subject, prerequisite->name) == 0;
}

static void report(struct result *result, const struct result *dependant)
{
	char *detail = xasprintf("%s was skipped: %s", dependant->name, dependant->cause);

	result->verdict = VERDICT_ERROR;
	result_set_cause(result, (struct tag){ TAG_FLAKY, dependant->tag.subject, detail });
	free(detail);
}

void prerequisites_judge(struct result *result, const struct results *earlier)
{
	/* Places in @earlier. Most runs have none, and then a pass costs nothing. */
	static size_t *dependants, nr_dependants;

	for_each(place, dependants, nr_dependants)
		if (contradict(&earlier->items[*place], result))
			report(result, &earlier->items[*place]);
	if (result->tag.kind != TAG_PREREQUISITE)
		return;
	for_each_result(prerequisite, earlier)
		if (contradict(result, prerequisite))
			report(result, result);
	*APPEND(dependants, nr_dependants) = earlier->count;
}
