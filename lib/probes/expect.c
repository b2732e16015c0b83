// SPDX-License-Identifier: GPL-2.0
#include "expect.h"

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

int(open_control)(const struct probe *probe)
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
	expect_open(probe_text(probe), 0, -fd,
		    .expected = "it opens, since a plain event of the PMU does");
	rule_end();
}

int(open_with_feature)(const struct probe *probe, enum feature feature)
{
	if (probe_errno(probe))
		need_feature(probe->pmu, feature);
	return open_control(probe);
}

int(expect_opens)(const struct probe *probe)
{
	int fd = probe_open(probe);
	int error = fd < 0 ? -fd : 0;

	skip_if_excused(probe, error);
	return expect_open(probe_text(probe), 0, error) ? fd : -1;
}

static const char *refusals_text(const int *errors)
{
	const char *text = outcome_text(*errors);

	while (*++errors)
		text = str("%s or %s", text, errno_name(*errors));
	return text;
}

bool(expect_refused_with)(const struct probe *probe, const int *errors, bool errno_matters)
{
	int error = probe_errno(probe), wanted = *errors;

	for (const int *allowed = errors; *allowed; allowed++)
		if (error == *allowed)
			wanted = error;
	return expect_open(probe_text(probe), wanted, error, .expected = refusals_text(errors),
			   .warns = error && !errno_matters);
}
