// SPDX-License-Identifier: GPL-2.0
/* Lets a kernel's age excuse a missing feature, and says so. */
#include "report.h"

static struct tag excuse(const struct machine *machine, enum feature feature)
{
	const struct feature_origin *origin = &features[feature];
	int version = machine->identity.version;
	const char *due = str(RELEASE_FORMAT, RELEASE_PARTS(origin->release));
	const char *detail =
		str("excused by the release, which is %s: Linux %s has %s%s%s; for a kernel with "
		    "backports, give --assume-release %s",
		    version ? str(RELEASE_FORMAT, RELEASE_PARTS(version)) : "unknown", due,
		    origin->what, origin->commit ? ", by commit " : "", origin->commit ?: "", due);

	return (struct tag){ TAG_OLD_RELEASE, due, detail };
}

bool release_excuses(const struct pmu *pmu, enum feature feature)
{
	if (has_feature(pmu->machine, feature))
		return false;
	rule_note_for(excuse(pmu->machine, feature));
	return true;
}

void need_feature(const struct pmu *pmu, enum feature feature)
{
	if (!has_feature(pmu->machine, feature))
		rule_skip_for(excuse(pmu->machine, feature));
}
