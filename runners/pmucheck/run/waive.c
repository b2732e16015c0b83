// SPDX-License-Identifier: GPL-2.0
#include "waive.h"

#include <stdlib.h>
#include <string.h>

#include "engine/filter.h"

#define PARTLY_KNOWN "only the last "
#define EXPIRED "its waiver has expired: "

/* An entry fits a finding; or a failure that names no offender, as finding 0. */
struct fit {
	const struct waiver *waiver;
	size_t finding;
	const struct listed_offender *listed; /* NULL if the entry has none */
};

struct fits {
	struct fit *items;
	size_t count;
};

/* A glob that was meant for other results must not switch --require-pmu off. */
static bool covers(const struct waiver *waiver, const char *name)
{
	return strcmp(name, CORE_PMU_RESULT) == 0 ? strcmp(waiver->glob, name) == 0 :
						    name_matches(waiver->glob, name);
}

static bool shows(const struct result *result, size_t finding, const char *text)
{
	bool found = !text || (result->findings && strstr(result->findings[finding].seen, text));

	for_each(note, result->notes.items, found ? 0 : result->notes.count)
		found |= after_prefix(*note, "trace: ") && strstr(*note, text);
	for_each(measured, result->measurements, found ? 0 : result->nr_measurements) {
		char *line = measurement_text(measured);

		found |= strcmp(line, text) == 0;
		free(line);
	}
	return found;
}

static void add_listed_fits(const struct known *known, const struct result *result, size_t finding,
			    const char *glob, struct fits *fits)
{
	const char *offender = result->findings[finding].offender;
	char *key = xasprintf(OFFENDER_KEY, glob, offender);
	struct numbers candidates = glob_index_find(&known->by_offender, key);

	for_each(number, candidates.items, candidates.count) {
		const struct listed_offender *listed = &known->listed[*number];
		const struct waiver *waiver = &known->items[listed->waiver];

		if ((strcmp(listed->glob, offender) == 0 || glob_matches(listed->glob, offender)) &&
		    strcmp(waiver->glob, glob) == 0 && shows(result, finding, waiver->seen))
			*APPEND(fits->items, fits->count) = (struct fit){ waiver, finding, listed };
	}
	free(candidates.items);
	free(key);
}

static int in_list_order(const void *left, const void *right)
{
	const struct fit *a = left, *b = right;

	return (a->listed > b->listed) - (a->listed < b->listed);
}

static struct fits find_fits(const struct known *known, const struct result *result)
{
	struct numbers candidates = glob_index_find(&known->by_name, result->name);
	struct strings globs = { 0 };
	struct fits fits = { 0 };

	for_each(number, candidates.items, candidates.count) {
		const struct waiver *waiver = &known->items[*number];

		if (!covers(waiver, result->name))
			continue;
		if (waiver->nr_offenders) {
			strings_add_once(&globs, waiver->glob);
			continue;
		}
		for (size_t finding = 0; finding < (result->nr_findings ?: 1); finding++)
			if (shows(result, finding, waiver->seen))
				*APPEND(fits.items, fits.count) =
					(struct fit){ waiver, finding, NULL };
	}
	for (size_t finding = 0; finding < result->nr_findings; finding++) {
		size_t first = fits.count;

		for_each(glob, globs.items, globs.count)
			add_listed_fits(known, result, finding, *glob, &fits);
		if (fits.count > first)
			qsort(fits.items + first, fits.count - first, sizeof(*fits.items),
			      in_list_order);
	}
	free(globs.items);
	free(candidates.items);
	return fits;
}

void known_mention(const struct known *known, struct result *result)
{
	struct fits fits = result->findings ? find_fits(known, result) : (struct fits){ 0 };

	for_each(fit, fits.items, fits.count)
		result_note_once(result, xstrdup(fit->waiver->reason));
	free(fits.items);
}

/* For each finding that has none in @chosen yet, the first entry that waives it. */
static void choose(const struct known *known, const struct result *result,
		   const struct waiver **chosen, const struct waiver **expired)
{
	struct fits fits = find_fits(known, result);

	for_each(fit, fits.items, fits.count) {
		const struct waiver **choice = &chosen[fit->finding];

		if (has_expired(fit->waiver))
			*expired = fit->waiver;
		else if (!*choice || (fit->waiver->place && fit->waiver < *choice))
			*choice = fit->waiver;
	}
	free(fits.items);
}

static const struct waiver **no_choices(const struct result *result)
{
	return allocated(calloc(result->nr_findings + 1, sizeof(void *)));
}

static size_t count_unwaived(const struct result *result, const struct waiver *const *chosen)
{
	size_t count = 0;

	for_each(choice, chosen, result->nr_findings ?: 1)
		count += !*choice;
	return count;
}

static bool may_be_waived(const struct result *result)
{
	return result->verdict == VERDICT_FAIL && !result_has_splat(result);
}

bool known_waives(const struct known *known, const struct result *result)
{
	const struct waiver **chosen, *expired;
	bool waives;

	if (!may_be_waived(result))
		return false;
	chosen = no_choices(result);
	choose(known, result, chosen, &expired);
	waives = !count_unwaived(result, chosen);
	free(chosen);
	return waives;
}

/* There the summary shows them. */
static void put_new_first(struct result *result, const struct waiver *const *chosen, size_t nr_new)
{
	size_t size = result->nr_findings * sizeof(struct finding), next[] = { 0, nr_new };
	struct finding *original = memcpy(allocated(malloc(size)), result->findings, size);

	for (size_t i = 0; i < result->nr_findings; i++)
		result->findings[next[chosen[i] != NULL]++] = original[i];
	free(original);
	result_note_once(result, xasprintf(PARTLY_KNOWN "%zu of %zu offenders are known",
					   result->nr_findings - nr_new, result->nr_findings));
}

void known_revoke(struct result *result)
{
	size_t kept = 0;

	if (result->verdict == VERDICT_KNOWN) {
		result->verdict = VERDICT_FAIL;
		result_set_text(&result->cause, NULL);
	}
	for_each(note, result->notes.items, result->notes.count) {
		if (after_prefix(*note, PARTLY_KNOWN) || after_prefix(*note, EXPIRED))
			free((void *)*note);
		else
			result->notes.items[kept++] = *note;
	}
	result->notes.count = kept;
}

void known_apply(const struct known *known, const struct known *further, struct result *result)
{
	const struct waiver **chosen, *expired = NULL;
	size_t nr_new;
	char *text;

	/* A journal of 1.0 has a splat as a failure, and may have waived what no longer can be. */
	if (result->verdict == VERDICT_KNOWN &&
	    (result_has_splat(result) || strcmp(result->name, CORE_PMU_RESULT) == 0))
		known_revoke(result);
	if (!may_be_waived(result))
		return;
	chosen = no_choices(result);
	choose(known, result, chosen, &expired);
	choose(further, result, chosen, &expired);
	nr_new = count_unwaived(result, chosen);
	text = waiver_text(nr_new ? expired : chosen[0]);
	if (!nr_new) {
		result->verdict = VERDICT_KNOWN;
		result_set_text(&result->cause, text);
	} else if (expired) {
		result_note_once(result, xasprintf(EXPIRED "%s: %s", expired->place, text));
	}
	if (nr_new && nr_new < result->nr_findings)
		put_new_first(result, chosen, nr_new);
	free(chosen);
	free(text);
}

struct use {
	bool matches, is_exact, is_needed;
	bool may_need_all; /* a result of its was not checked, and so may have any offender */
};

static void note_uses(const struct known *known, const struct result *result, struct use *uses,
		      bool *is_listed_needed)
{
	struct numbers candidates = glob_index_find(&known->by_name, result->name);
	struct fits fits = result->findings ? find_fits(known, result) : (struct fits){ 0 };

	for_each(number, candidates.items, candidates.count) {
		const char *glob = known->items[*number].glob;
		struct use *use = &uses[*number];

		if (!name_matches(glob, result->name))
			continue;
		use->matches = true;
		use->is_exact |= strcmp(glob, result->name) == 0;
		use->is_needed |= result->verdict != VERDICT_PASS;
		use->may_need_all |=
			result->verdict == VERDICT_SKIP || result->verdict == VERDICT_ERROR;
	}
	for_each(fit, fits.items, fits.count)
		if (fit->listed)
			is_listed_needed[fit->listed - known->listed] = true;
	free(candidates.items);
	free(fits.items);
}

struct strings known_stale(const struct known *known, const struct results *results, bool filtered)
{
	struct use *uses = allocated(calloc(known->count + 1, sizeof(*uses)));
	bool *is_listed_needed = allocated(calloc(known->nr_listed + 1, sizeof(bool)));
	struct strings stale = { 0 };
	size_t first = 0;

	for_each_result(result, results)
		note_uses(known, result, uses, is_listed_needed);
	for_each_waiver(waiver, known) {
		const struct use *use = &uses[waiver - known->items];
		size_t end = first + waiver->nr_offenders;

		if (has_expired(waiver))
			strings_add(&stale,
				    xasprintf("%s: %s expired on %s", waiver->place, waiver->glob,
					      waiver->details[WAIVER_EXPIRES]));
		else if (!use->is_needed && (!filtered || use->is_exact))
			strings_add(&stale,
				    xasprintf("%s: %s %s", waiver->place, waiver->glob,
					      use->matches ? "passes" : "matches no result"));
		else if (!use->may_need_all && (!filtered || use->is_exact))
			for (size_t i = first; i < end; i++)
				if (!is_listed_needed[i])
					strings_add(
						&stale,
						xasprintf("%s: %s no longer has the offender %s",
							  waiver->place, waiver->glob,
							  known->listed[i].glob));
		first = end;
	}
	free(uses);
	free(is_listed_needed);
	return stale;
}
