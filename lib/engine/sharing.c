// SPDX-License-Identifier: GPL-2.0
#include "sharing.h"

#include <stdlib.h>
#include <string.h>

#include "base/stem.h"
#include "options.h"
#include "survey.h"

struct instance {
	char *stem;
	struct instance *first; /* of those that sysfs shows alike */
	int likes; /* in the first: how many there are */
};

static struct precedent {
	const struct rule *rule;
	const struct pmu *pmu;
	const struct instance *family;
	const char *name;
	const char *cause; /* of a skip; else NULL */
	bool is_settled;
	bool has_breach; /* here or earlier: then the instances differ, or the rule is in doubt */
} *precedents;
static size_t nr_precedents;

static bool is_own_file(const struct attribute *file)
{
	static const char *const own[] = { "type", "alias", "cpumask", "associated_cpus" };

	for_each(name, own, COUNT_OF(own))
		if (strcmp(strchr(file->path, '/') + 1, *name) == 0)
			return true;
	return false;
}

static bool have_same_files(const struct pmu *one, const struct pmu *other)
{
	if (one->files.count != other->files.count)
		return false;
	for (size_t i = 0; i < one->files.count; i++) {
		const struct attribute *a = &one->files.items[i], *b = &other->files.items[i];

		if (strcmp(strchr(a->path, '/'), strchr(b->path, '/')) != 0 ||
		    (strcmp(a->value, b->value) != 0 && !is_own_file(a)))
			return false;
	}
	return true;
}

static struct instance *sort_into_families(const struct machine *machine)
{
	struct instance *instances = allocated(calloc(machine->nr_pmus, sizeof(*instances)));
	const struct pmu *pmus = machine->pmus;

	for (size_t i = 0; i < machine->nr_pmus; i++) {
		size_t first = 0;

		instances[i].stem = stem_of(pmus[i].name);
		while (first < i && (!instances[first].likes ||
				     strcmp(instances[first].stem, instances[i].stem) != 0 ||
				     !have_same_files(&pmus[first], &pmus[i])))
			first++;
		instances[i].first = &instances[first];
		instances[first].likes++;
	}
	return instances;
}

/* NULL if @pmu must be checked by itself. */
static const struct instance *family_for(const struct rule *rule, const struct pmu *pmu)
{
	static struct instance *instances;
	const struct instance *first;

	if (!rule->is_shared || options.thorough || !is_system_pmu(pmu) || is_new_pmu(pmu))
		return NULL;
	if (!instances)
		instances = sort_into_families(pmu->machine);
	first = instances[pmu - pmu->machine->pmus].first;
	return first->likes >= MANY_INSTANCES ? first : NULL;
}

/* Each instance has its own survey, so one that is dead or taken does not pass for a sound one. */
static bool behave_alike(const struct pmu *one, const struct pmu *other)
{
	const struct survey *a = survey_of(one), *b = survey_of(other);

	return a->runs && b->runs && a->has_moving_event == b->has_moving_event &&
	       !memcmp(a->moving_event.config, b->moving_event.config,
		       sizeof(a->moving_event.config));
}

/* The latest of @rule on an instance like @pmu, or NULL. */
static const struct precedent *find_precedent(const struct rule *rule, const struct pmu *pmu)
{
	const struct instance *family = family_for(rule, pmu);

	for (size_t i = family ? nr_precedents : 0; i--;)
		if (precedents[i].rule == rule && precedents[i].family == family &&
		    behave_alike(precedents[i].pmu, pmu))
			return &precedents[i];
	return NULL;
}

void sharing_offer(const struct rule *rule, const struct pmu *pmu, const struct result *result)
{
	const struct precedent *last = find_precedent(rule, pmu);
	struct precedent next = { rule, pmu, family_for(rule, pmu), .is_settled = true };

	if (!next.family)
		return;
	next.has_breach = (last && last->has_breach) ||
			  (result->verdict != VERDICT_PASS && result->verdict != VERDICT_SKIP);
	if (result->verdict == VERDICT_SKIP) {
		next.cause = xstrdup(result->cause);
		/* One with a tag points to a result, or a need, of its own. */
		next.is_settled = !result->tag.kind && last && last->cause &&
				  strcmp(last->cause, next.cause) == 0;
	}
	next.name = xstrdup(result->name);
	*APPEND(precedents, nr_precedents) = next;
}

bool sharing_take(const struct rule *rule, const struct pmu *pmu, const char *name,
		  struct result *result)
{
	const struct precedent *precedent = find_precedent(rule, pmu);

	if (!precedent || !precedent->is_settled || precedent->has_breach)
		return false;
	*result =
		result_new(name, precedent->cause ? VERDICT_SKIP : VERDICT_PASS, precedent->cause);
	result_add_note(result, (struct tag){ TAG_SHARED, .subject = precedent->name });
	return true;
}
