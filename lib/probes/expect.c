// SPDX-License-Identifier: GPL-2.0
#include "expect.h"

#include <inttypes.h>

#include "excuse.h"

bool must_open(const struct pmu *pmu)
{
	return has_events(pmu) || is_hardware_pmu(pmu) || is_software_pmu(pmu);
}

struct probe plain_event(const struct pmu *pmu)
{
	struct probe probe = probe_for(pmu);
	int error = search_for_control(&probe);

	if (!error)
		return probe;
	skip_if_excused(&probe, error);
	if (must_open(pmu))
		rule_blame("events.opens", pmu,
			   str("no event of the PMU opens (%s), so there is no event to try",
			       errno_name(error)));
	rule_skip("the PMU lists no event, and refuses the codes 0 and 1 (%s), so there is no "
		  "event to try",
		  errno_name(error));
}

/* Steps from the PMU's control towards @probe. The first step to be refused has a rule of its own.
 */
static void blame_refusal(const struct probe *probe)
{
	const struct pmu *pmu = probe->pmu;
	struct probe step;

	if (pmu == &pmu->machine->whole && !(pmu = find_pmu_named(pmu->machine, "software")))
		return;
	step = plain_event(pmu);
	step.attr.disabled = probe->attr.disabled;
	if (is_system_pmu(pmu) && probe_errno(&step))
		rule_blame("uncore.opens-enabled", pmu, "events that start enabled are refused");
	step.attr.sample_period = probe->attr.sample_period;
	if (samples_our_work(pmu) && probe_errno(&step))
		rule_blame("sampling.overflows", pmu, "sampling events are refused");
}

int open_control(const struct probe *probe)
{
	int fd = probe_open(probe);

	if (fd >= 0)
		return fd;
	skip_if_excused(probe, -fd);
	blame_refusal(probe);
	if (lacks_mode_filter(probe, -fd))
		rule_skip("the PMU refuses exclude bits, as one with no privilege filter should%s",
			  probe->pmu->machine->identity.lacks_sscofpmf ?
				  "; the CPU lacks the Sscofpmf extension" :
				  "");
	rule_fail(probe_text(probe), "it opens, since a plain event of the PMU does",
		  outcome_text(-fd));
	rule_end();
}

int open_with_feature(const struct probe *probe, enum feature feature)
{
	if (probe_errno(probe))
		need_feature(probe->pmu, feature);
	return open_control(probe);
}

void require(bool holds, const char *offender, const char *expected, const char *seen)
{
	if (!breached(!holds))
		return;
	rule_fail(offender, expected, seen);
	rule_end();
}

void require_number(const char *offender, uint64_t expected, uint64_t seen)
{
	if (breached(seen != expected))
		require(false, offender, str("%" PRIu64, expected), str("%" PRIu64, seen));
}

int expect_opens(const struct probe *probe)
{
	int fd = probe_open(probe);

	if (!breached(fd < 0))
		return fd;
	skip_if_excused(probe, -fd);
	rule_fail(probe_text(probe), "it opens", outcome_text(-fd));
	return -1;
}

bool expect_refused_with(const struct probe *probe, const int *errors, bool errno_matters)
{
	const char *expected = "refused with";
	int error = probe_errno(probe);

	for (const int *allowed = errors; *allowed; allowed++)
		if (!breached(error != *allowed))
			return true;
	for (const int *allowed = errors; *allowed; allowed++)
		expected = str("%s%s %s", expected, allowed == errors ? "" : " or",
			       errno_name(*allowed));
	(error && !errno_matters ? rule_warn : rule_fail)(probe_text(probe), expected,
							  outcome_text(error));
	return false;
}
