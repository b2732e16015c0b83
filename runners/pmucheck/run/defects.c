// SPDX-License-Identifier: GPL-2.0
#include "defects.h"

#include <stdlib.h>

struct sign {
	const char *results, *offender; /* globs; with no offender, any */
};

struct defect {
	const char *summary;
	const char *pmus, *cpu; /* globs; the machine has such a PMU, and such a CPU */
	const char *seen;
	enum arch arch; /* if it is for that one alone */
	int since, fixed;
	const struct sign *signs; /* ends with a null glob */
};

static const struct defect defects[] = {
#include "defects.inc"
};

static bool can_have(const struct machine *machine, const struct defect *defect)
{
	int release = machine->identity.version;

	if (release < defect->since || (defect->fixed && (!release || release >= defect->fixed)))
		return false;
	if (defect->arch && defect->arch != machine->identity.arch)
		return false;
	if (defect->cpu && !glob_matches(defect->cpu, machine->identity.cpu))
		return false;
	return has_pmu_like(machine, defect->pmus);
}

void defects_add(struct known *known, const struct machine *machine)
{
	for_each(defect, defects, COUNT_OF(defects)) {
		char *reason;

		if (!can_have(machine, defect))
			continue;
		reason = xasprintf(DEFECT_LABEL "%s", defect->summary);
		for (const struct sign *sign = defect->signs; sign->results; sign++) {
			known_add(known, sign->results, reason)->seen = defect->seen;
			if (sign->offender)
				known_add_offender(known, sign->offender);
		}
		free(reason);
	}
}
