// SPDX-License-Identifier: GPL-2.0
#include "needs.h"

#include "model/boot.h"
#include "options.h"

static const struct tag no_live_kernel = {
	TAG_UNMET_NEED, "live-kernel", "needs a live kernel; run pmucheck on the machine itself"
};

void need_live_kernel(const struct pmu *pmu)
{
	if (!is_live(pmu->machine))
		rule_skip_for(no_live_kernel);
}

static struct tag denial_of(enum access access)
{
	static const char *const names[NR_ACCESSES] = { [ACCESS_OWN_TASK] = ANY_EVENT,
							[ACCESS_KERNEL] = "kernel",
							[ACCESS_CPU_WIDE] = "cpu-wide" };

	if (access_denied(ACCESS_OWN_TASK))
		access = ACCESS_OWN_TASK;
	if (!access_denied(access))
		return (struct tag){ 0 };
	return (struct tag){ TAG_NO_ACCESS, names[access], access_denied(access) };
}

void need_access(enum access access)
{
	if (access_denied(access))
		rule_skip_for(denial_of(access));
}

struct tag unmet_need(const struct rule *rule, const struct pmu *pmu)
{
	if (!rule->needs)
		return (struct tag){ 0 };
	if (!is_live(pmu->machine))
		return no_live_kernel;
	if (access_denied(ACCESS_OWN_TASK))
		return denial_of(ACCESS_OWN_TASK);
	if ((rule->needs & REAL_HARDWARE) && pmu->machine->identity.emulated && !is_modelled(pmu))
		return (struct tag){ TAG_UNMET_NEED, "real-hardware",
				     "needs real hardware; this machine is emulated" };
	if ((rule->needs & THOROUGH) && !options.thorough)
		return (struct tag){ TAG_UNMET_NEED, "thorough",
				     "takes long; ask for it with --thorough --disruptive" };
	if ((rule->needs & DISRUPTIVE) && !options.disruptive)
		return (struct tag){ TAG_UNMET_NEED, "disruptive",
				     "changes system state; allow that with --disruptive" };
	if ((rule->needs & CPU_WIDE_ACCESS) && access_denied(ACCESS_CPU_WIDE))
		return denial_of(ACCESS_CPU_WIDE);
	return rule->needs & KERNEL_ACCESS ? denial_of(ACCESS_KERNEL) : (struct tag){ 0 };
}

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
