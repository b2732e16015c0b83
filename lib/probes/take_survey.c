// SPDX-License-Identifier: GPL-2.0
/* Fills in a PMU's survey. Whatever would end a rule ends this, with what it has found so far. */
#include <stdio.h>

#include "engine/survey.h"
#include "full_group.h"

static bool moves(const struct probe *probe)
{
	struct reading reading = { 0 };
	int fd = probe_open(probe), rises = 0;

	if (fd < 0)
		return false;
	counter_enable(fd);
	while (rises < RISES_FOR_TRAFFIC &&
	       await_progress(probe, fd, HAS_COUNTED, TIMEOUT_STEADY_TRAFFIC, &reading) ==
		       PROGRESSED)
		rises++;
	probe_close(fd);
	survey_of(probe->pmu)->runs |= reading.time_running != 0;
	return rises == RISES_FOR_TRAFFIC;
}

/* One that is tied to a counter of its own cannot fill a group, or take turns. */
static bool choose_if_moving(const struct probe *plain, const struct encoding *encoding)
{
	struct survey *survey = survey_of(plain->pmu);
	struct probe probe = *plain;

	probe_set_encoding(&probe, encoding);
	if (!moves(&probe) || usable_counters(&probe) < usable_counters(plain))
		return false;
	survey->moving_event = *encoding;
	survey->has_moving_event = true;
	return true;
}

static bool is_clock(const struct event *event)
{
	return glob_matches("*clock*", event->name) || glob_matches("*cycle*", event->name);
}

static bool choose_among_listed(const struct probe *plain, bool clocks)
{
	int left = most_at_once(plain->pmu) < MAX_CANDIDATES_TO_RUN ? 1 : MAX_CANDIDATES_TO_RUN;
	struct encoding encoding;

	for_each_event(event, plain->pmu) {
		if (is_clock(event) != clocks || !encode_event(plain->pmu, event, &encoding))
			continue;
		if (choose_if_moving(plain, &encoding))
			return true;
		if (!--left)
			break;
	}
	return false;
}

static void find_moving_event(const struct pmu *pmu)
{
	struct survey *survey = survey_of(pmu);
	struct probe plain = working_event(pmu, THAT_IS_PINNED);

	if (moves(&plain)) {
		survey->moving_event = probe_encoding(&plain);
		survey->has_moving_event = true;
	} else if (!has_events(pmu)) {
		/* Only here: some drivers do not survive a code that they do not list. */
		choose_if_moving(&plain, &(struct encoding){ .config = { 1 } });
	} else if (!choose_among_listed(&plain, true)) {
		choose_among_listed(&plain, false);
	}
}

static void find_counters(const struct pmu *pmu)
{
	struct survey *survey = survey_of(pmu);
	struct probe probe = working_event(pmu, THAT_IS_PINNED);
	struct missing_counters missing;
	struct holders holders;

	if (!probe_counts(&probe).count)
		return;
	missing = all_counters_missing(pmu);
	missing.count -= counters_on_cpu(&probe).free;
	/* A driver that takes any group does not say how many counters there are. */
	if (missing.count <= 0 || missing.total == most_at_once(pmu))
		return;
	survey->held = missing.count;
	holders = find_holders(pmu, missing);
	snprintf(survey->holder, sizeof(survey->holder), "%s", holders.who ?: "");
}

void take_survey(const struct pmu *pmu)
{
	if (has_core_counters(pmu))
		find_counters(pmu);
	else if (is_system_pmu(pmu) && !has_quirk(pmu, MOVES_BY_CHANCE | COARSE))
		find_moving_event(pmu);
}
