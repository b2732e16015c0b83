// SPDX-License-Identifier: GPL-2.0
/* Says of each listed event whether it is validated, was only seen to move, or neither. */
#include <string.h>

#include "engine/options.h"
#include "engine/survey.h"
#include "probes/affinity.h"
#include "probes/control.h"
#include "trials.h"

#define NAMES_PER_NOTE 8

enum standing { NOT_VALIDATED, MOVED, VALIDATED, JUDGED_ELSEWHERE, NR_STANDINGS };

struct record {
	bool has_moved, has_matched, has_strayed;
};

static const enum work quick_works[] = { RANDOM_BRANCHES, STORES_IN_L1, CHASE_PAST_L1 };

static void take_trial(const struct trial *trial, void *context)
{
	struct record *record = context;

	if (!trial->listed || trial->obstacle)
		return;
	record += trial->listed - trial->comparison.pmu->events;
	record->has_moved |= trial->comparison.count != 0;
	record->has_strayed |= judge(&trial->comparison) != WITHIN_BOUNDS;
	/* A dead counter keeps to any bound that allows 0. */
	record->has_matched |= trial->bound->likely.least != 0;
}

static void try_work(enum work kind, int fd, struct record *record)
{
	struct prepared *work = record->has_moved ? NULL : prepare(kind);
	struct reading reading;

	if (!work || work->obstacle)
		return;
	counter_enable(fd);
	run_work(work, WORK_ROUNDS);
	counter_disable(fd);
	record->has_moved = counter_try_read(fd, &reading) && reading.count;
}

static void try_to_move(const struct probe *control, const struct event *event,
			struct record *record)
{
	struct probe probe;
	int fd = open_terms(control, event->terms, &probe);

	if (fd < 0)
		return;
	for_each(work, quick_works, COUNT_OF(quick_works))
		try_work(*work, fd, record);
	for (enum work work = 0; options.thorough && work < NR_WORKS; work++)
		try_work(work, fd, record);
	probe_close(fd);
	rule_progress();
}

static bool is_one_of(const char *glob, const struct event *event)
{
	return glob && glob_matches(glob, event->name);
}

/* A server has hundreds of system PMUs, and a hypervisor thousands of slow events. */
static bool is_worth_trying(const struct pmu *pmu, const struct event *event)
{
	const struct survey *survey = survey_of(pmu);
	struct encoding encoding;

	if (is_core_pmu(pmu) || options.thorough || is_one_of(pmu->driver.clock, event))
		return true;
	return survey->has_moving_event && encode_event(pmu, event, &encoding) &&
	       !memcmp(encoding.config, survey->moving_event.config, sizeof(encoding.config));
}

static enum standing standing_of(const struct pmu *pmu, const struct event *event,
				 const struct record *record)
{
	if (is_one_of(pmu->driver.memory_reads, event))
		return JUDGED_ELSEWHERE;
	if (record->has_matched && !record->has_strayed)
		return VALIDATED;
	return record->has_moved ? MOVED : NOT_VALIDATED;
}

/* @names has a space before each. */
static void note_events(enum standing standing, const char *names)
{
	static const enum tag_kind tags[NR_STANDINGS] = {
		[NOT_VALIDATED] = TAG_NOT_VALIDATED,
		[MOVED] = TAG_ONLY_MOVED,
		[VALIDATED] = TAG_VALIDATED,
	};

	if (standing == JUDGED_ELSEWHERE)
		rule_note("for the rule on memory to validate:%s", names);
	else
		rule_note_for((struct tag){ tags[standing], .subject = names + 1 });
}

/* Returns how many there are. */
static int list_events(const struct pmu *pmu, const struct record *records, enum standing standing)
{
	static const char *const measurements[NR_STANDINGS] = {
		[NOT_VALIDATED] = "not-validated",
		[MOVED] = "moved",
		[VALIDATED] = "validated",
	};
	const char *names = "";
	int count = 0;

	for_each_event(event, pmu) {
		if (standing_of(pmu, event, &records[event - pmu->events]) != standing)
			continue;
		names = str("%s %s", names, event->name);
		if (++count % NAMES_PER_NOTE == 0) {
			note_events(standing, names);
			names = "";
		}
	}
	if (*names)
		note_events(standing, names);
	if (measurements[standing])
		rule_measure(measurements[standing], count);
	return count;
}

static void check_events(const struct pmu *pmu)
{
	struct record *records = rule_alloc(pmu->nr_events * sizeof(*records));
	struct probe control =
		is_core_pmu(pmu) ? begin_trials(pmu, -1) : working_event(pmu, THAT_RUNS);
	int alive;

	if (is_core_pmu(pmu)) {
		for_each(bound, bounds, nr_bounds)
			run_trials(&control, bound, take_trial, records);
	} else {
		work_on(cpuset_has(allowed_cpus(), control.cpu) ? control.cpu :
								  first_allowed_cpu(NULL));
	}
	for_each_event(event, pmu)
		if (is_worth_trying(pmu, event))
			try_to_move(&control, event, &records[event - pmu->events]);
	alive = list_events(pmu, records, VALIDATED);
	alive += list_events(pmu, records, MOVED);
	list_events(pmu, records, JUDGED_ELSEWHERE);
	list_events(pmu, records, NOT_VALIDATED);
	if (!alive && !is_core_pmu(pmu))
		rule_skip("no event that was tried has moved; %s",
			  options.thorough ? "it needs traffic for this PMU" :
					     "--thorough tries them all");
	expect_at_least("events/", alive, 1, .expected = "some move under these workloads",
			.seen = "none does");
}

static bool lists_hardware_events(const struct pmu *pmu)
{
	return is_hardware_pmu(pmu) && has_events(pmu);
}

RULE({
	.id = "events",
	.says = "Listed events move under known workloads. Each is reported as validated, "
		"only seen to move, or not validated.",
	.source = "Documentation/ABI/testing/sysfs-bus-event_source-devices-events",
	.oracle = BY_ABI,
	.breach = UNCONFIRMED_BOUND,
	.fix = "List only events that the hardware counts.",
	.applies = lists_hardware_events,
	.needs = REAL_HARDWARE,
	.check = check_events,
});
