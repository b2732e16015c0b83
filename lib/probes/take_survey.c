// SPDX-License-Identifier: GPL-2.0
/* Fills in a PMU's survey. Whatever would end a rule ends this, with what it has found so far. */
#include <stdio.h>

#include "full_group.h"
#include "engine/survey.h"
#include "workloads/workload.h"

#define LOOK_US 100
#define MAX_CANDIDATES 16

/* Twice, since one stray count would make a control that may not move during a test. */
static bool moves(const struct probe *probe)
{
	struct reading before = { 0 }, after;
	int fd = probe_open(probe), rises = 0;

	if (fd < 0)
		return false;
	counter_enable(fd);
	for (; rises < 2; rises++, before = after) {
		spin_for_us(LOOK_US);
		if (!counter_try_read(fd, &after) || after.count <= before.count)
			break;
	}
	probe_close(fd);
	return rises == 2;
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
	int left = most_at_once(plain->pmu) < MAX_CANDIDATES ? 1 : MAX_CANDIDATES;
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
	struct probe plain = control_on(pmu, -1);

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
	struct probe probe = control_on(pmu, -1);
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
