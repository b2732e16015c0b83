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

static struct instance *instances; /* one for each PMU */

static struct precedent {
	const struct rule *rule;
	const struct pmu *pmu;
	const struct instance *family;
	struct result result;
	bool is_settled;
	bool is_disputed; /* the instances have been seen to differ, or one has failed */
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

static void sort_into_families(const struct machine *machine)
{
	const struct pmu *pmus = machine->pmus;

	instances = allocated(calloc(machine->nr_pmus, sizeof(*instances)));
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
}

/* NULL if @pmu must be checked by itself. */
static const struct instance *family_for(const struct rule *rule, const struct pmu *pmu)
{
	const struct instance *first;

	if (!rule->is_shared || options.thorough || !is_system_pmu(pmu) || is_new_pmu(pmu))
		return NULL;
	if (!instances)
		sort_into_families(pmu->machine);
	first = instances[pmu - pmu->machine->pmus].first;
	return first->likes >= MANY_INSTANCES ? first : NULL;
}

bool sharing_may_serve(const struct rule *rule, const struct pmu *pmu)
{
	const struct instance *family = family_for(rule, pmu);

	return family && family != &instances[pmu - pmu->machine->pmus];
}

/* The latest of @rule on an instance like @pmu, or NULL. A dead one is like no other. */
static const struct precedent *find_precedent(const struct rule *rule, const struct pmu *pmu)
{
	const struct instance *family = family_for(rule, pmu);

	for (size_t i = family ? nr_precedents : 0; i--;)
		if (precedents[i].rule == rule && precedents[i].family == family &&
		    survey_of(pmu)->runs && surveys_agree(precedents[i].pmu, pmu))
			return &precedents[i];
	return NULL;
}

static bool is_same_text(const char *one, const char *other)
{
	return strcmp(one ?: "", other ?: "") == 0;
}

static bool say_the_same(const struct result *one, const struct result *other)
{
	if (one->verdict != other->verdict || one->nr_findings != other->nr_findings)
		return false;
	for (size_t i = 0; i < one->nr_findings; i++)
		if (!is_same_text(one->findings[i].offender, other->findings[i].offender) ||
		    !is_same_text(one->findings[i].seen, other->findings[i].seen))
			return false;
	return is_same_text(one->cause, other->cause);
}

void sharing_offer(const struct rule *rule, const struct pmu *pmu, const struct result *result)
{
	const struct precedent *last = find_precedent(rule, pmu);
	struct precedent next = { .rule = rule, .pmu = pmu, .family = family_for(rule, pmu) };
	bool is_repeated = last && say_the_same(&last->result, result);

	if (!next.family)
		return;
	next.result = result_copy(result);
	/* A skip with a tag points to a result, or a need, of its own. */
	next.is_settled = result->verdict == VERDICT_PASS || (is_repeated && !result->tag.kind);
	next.is_disputed =
		is_failure(result->verdict) ||
		(last && (last->is_disputed || (last->result.nr_findings && !is_repeated)));
	*APPEND(precedents, nr_precedents) = next;
}

bool sharing_take(const struct rule *rule, const struct pmu *pmu, const char *name,
		  struct result *result)
{
	const struct precedent *precedent = find_precedent(rule, pmu);
	const struct result *checked;

	if (!precedent || !precedent->is_settled || precedent->is_disputed)
		return false;
	checked = &precedent->result;
	*result = result_new(name, checked->verdict, checked->cause);
	if (checked->says)
		result_set_text(&result->says, checked->says);
	for_each_finding(finding, checked)
		result_add(result, finding);
	result_add_note(result, (struct tag){ TAG_SHARED, .subject = checked->name });
	return true;
}
