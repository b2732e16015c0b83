// SPDX-License-Identifier: GPL-2.0
#include "trials.h"

#include <string.h>

#include "model/generic_events.h"
#include "probes/control.h"

struct probe begin_trials(const struct pmu *pmu, int cpu)
{
	struct probe control = working_event_on(pmu, cpu, THAT_COUNTS);

	control.attr.exclude_kernel = control.attr.exclude_hv = 1;
	/* It stays open, since some drivers work on every CPU at the first open. */
	probe_spare(open_control(&control));
	work_on(control.cpu);
	return control;
}

int open_terms(const struct probe *control, const char *terms, struct probe *probe)
{
	struct encoding encoding = { 0 };

	*probe = *control;
	probe->attr.type = control->pmu->type;
	if (!encode_terms(control->pmu, terms, &encoding) || encoding.has_parameters)
		return -1;
	probe_set_encoding(probe, &encoding);
	return probe_open(probe);
}

static int open_generic(const struct probe *control, const char *name, struct probe *probe)
{
	struct generic_event event;
	int fd = -1;

	if (!generic_event_named(name, &event))
		return strchr(name, '=') ? open_terms(control, name, probe) : -1;
	*probe = *control;
	probe->attr.type = event.type;
	probe->attr.config1 = probe->attr.config2 = 0;
	probe->attr.config = event.config | (uint64_t)control->pmu->type << PMU_TYPE_SHIFT;
	/* Older kernels choose among several PMUs by the CPU alone. */
	if (control->pmu->machine->identity.heterogeneous)
		fd = probe_open(probe);
	if (fd >= 0)
		return fd;
	probe->attr.config = event.config;
	return probe_open(probe);
}

static int open_event(const struct probe *control, const char *name, const struct event *listed,
		      struct probe *probe)
{
	return listed ? open_terms(control, listed->terms, probe) :
			open_generic(control, name, probe);
}

static bool is_for(const struct bound *bound, const struct pmu *pmu)
{
	return !bound->only_on || bound->only_on(pmu);
}

static const char *erratum_of(const struct bound *bound, const struct pmu *pmu, const char *name)
{
	for_each(earlier, bounds, bound - bounds)
		for (int i = 0; earlier->erratum && i < MAX_NAMES && earlier->events[i]; i++)
			if (!strcmp(earlier->events[i], name) && is_for(earlier, pmu))
				return str("erratum: %s", earlier->erratum);
	return NULL;
}

/* What the bound's ranges are a share of. Returns why that cannot be had, or NULL. */
static const char *find_whole(const struct probe *control, struct prepared *work,
			      struct comparison *comparison)
{
	const char *name = comparison->bound->of_event;
	struct probe probe;
	int fd;

	if (!name) {
		comparison->whole =
			(uint64_t)WORK_ROUNDS * work->loop->per_round[comparison->bound->of];
		comparison->has_no_top = !loops_are_exact && comparison->bound->of != ROUNDS;
		return NULL;
	}
	fd = open_event(control, name, pmu_event(control->pmu, name), &probe);
	if (fd < 0)
		return str("the PMU has no %s to hold it against", name);
	comparison->whole = count_work(&probe, fd, work);
	comparison->slack = WORK_ROUNDS / TWO_RUNS_PART;
	probe_close(fd);
	return NULL;
}

static bool run_trial(const struct probe *control, struct trial *trial)
{
	struct prepared *work;
	struct probe probe;
	int fd = open_event(control, trial->name, trial->listed, &probe);

	/* Whether it should have opened is for the suites on events to say. */
	if (fd < 0)
		return false;
	trial->work = work = prepare(trial->bound->work);
	trial->comparison = (struct comparison){ .bound = trial->bound, .pmu = control->pmu };
	trial->obstacle = erratum_of(trial->bound, control->pmu, trial->name) ?: work->obstacle;
	if (!trial->obstacle)
		trial->obstacle = find_whole(control, work, &trial->comparison);
	if (!trial->obstacle)
		trial->comparison.count = count_work(&probe, fd, work);
	probe_close(fd);
	rule_progress();
	return true;
}

void run_trials(const struct probe *control, const struct bound *bound,
		void (*take)(const struct trial *trial, void *context), void *context)
{
	if (bound->erratum || !is_for(bound, control->pmu))
		return;
	for (int i = 0; i < MAX_NAMES && bound->events[i]; i++) {
		struct trial trial = { .bound = bound, .name = bound->events[i] };

		if (run_trial(control, &trial))
			take(&trial, context);
		trial.listed = pmu_event(control->pmu, trial.name);
		if (trial.listed && run_trial(control, &trial))
			take(&trial, context);
	}
}
