// SPDX-License-Identifier: GPL-2.0
#include "waive.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "filter.h"
#include "known_parse.h"

static struct strings paths;
static struct known known;
static bool has_upstream;

const struct cli_option known_options[] = {
	{ "known", "FILE",
	  "waive the failures that FILE lists; may be repeated. \"" UPSTREAM
	  "\" waives the known kernel defects",
	  .values = &paths },
	{ 0 },
};

void known_load(void (*note)(const struct textfile *file))
{
	for_each(path, paths.items, paths.count) {
		struct textfile file;

		if (strcmp(*path, UPSTREAM) == 0 && access(*path, F_OK) != 0) {
			has_upstream = true;
			if (note)
				note(NULL);
			continue;
		}
		textfile_load(&file, *path);
		if (note)
			note(&file);
		known_parse(&known, &file);
		free(file.data);
	}
}

bool known_has_upstream(void)
{
	return has_upstream;
}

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
	if (strcmp(name, CORE_PMU_RESULT) == 0)
		return strcmp(waiver->glob, name) == 0;
	return name_matches(waiver->glob, name);
}

static void add_listed_fits(const struct result *result, size_t finding, const char *glob,
			    struct fits *fits)
{
	const char *offender = result->findings[finding].offender;
	char *key = xasprintf(OFFENDER_KEY, glob, offender);
	struct numbers candidates = glob_index_find(&known.by_offender, key);

	for_each(number, candidates.items, candidates.count) {
		const struct listed_offender *listed = &known.listed[*number];
		const struct waiver *waiver = &known.items[listed->waiver];

		if ((strcmp(listed->glob, offender) == 0 || glob_matches(listed->glob, offender)) &&
		    strcmp(waiver->glob, glob) == 0)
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

static struct fits find_fits(const struct result *result)
{
	struct numbers candidates = glob_index_find(&known.by_name, result->name);
	struct strings globs = { 0 };
	struct fits fits = { 0 };

	for_each(number, candidates.items, candidates.count) {
		const struct waiver *waiver = &known.items[*number];

		if (!covers(waiver, result->name))
			continue;
		if (waiver->nr_offenders) {
			strings_add_once(&globs, waiver->glob);
			continue;
		}
		for (size_t finding = 0; finding < (result->nr_findings ?: 1); finding++)
			*APPEND(fits.items, fits.count) = (struct fit){ waiver, finding, NULL };
	}
	for (size_t finding = 0; finding < result->nr_findings; finding++) {
		size_t first = fits.count;

		for_each(glob, globs.items, globs.count)
			add_listed_fits(result, finding, *glob, &fits);
		if (fits.count > first)
			qsort(fits.items + first, fits.count - first, sizeof(*fits.items),
			      in_list_order);
	}
	free(globs.items);
	free(candidates.items);
	return fits;
}

/* How a finding comes to be known: by the first entry that waives it, or else by a defect. */
struct excuse {
	const struct waiver *waiver;
	struct tag defect;
};

static bool is_excused(const struct excuse *excuse)
{
	return excuse->waiver || excuse->defect.kind;
}

/* One for each finding, and at least one. *@expired is an entry that would have fitted. */
static struct excuse *find_excuses(enum allowance allowance, const struct result *result,
				   const struct waiver **expired)
{
	struct excuse *excuses = allocated(calloc(result->nr_findings + 1, sizeof(*excuses)));
	struct fits fits = find_fits(result);

	for_each(fit, fits.items, fits.count) {
		const struct waiver **choice = &excuses[fit->finding].waiver;

		if (has_expired(fit->waiver))
			*expired = fit->waiver;
		else if (!*choice || fit->waiver < *choice)
			*choice = fit->waiver;
	}
	for (size_t finding = 0; finding < result->nr_findings; finding++)
		excuses[finding].defect = defect_excuse(result, finding, allowance);
	free(fits.items);
	return excuses;
}

/* There the summary shows them. */
static void put_new_first(struct result *result, const struct excuse *excuses, size_t nr_new)
{
	size_t size = result->nr_findings * sizeof(struct finding), next[] = { 0, nr_new };
	struct finding *original = memcpy(allocated(malloc(size)), result->findings, size);
	char *note;

	for (size_t i = 0; i < result->nr_findings; i++)
		result->findings[next[is_excused(&excuses[i])]++] = original[i];
	free(original);
	note = xasprintf("only the last %zu of %zu offenders are known",
			 result->nr_findings - nr_new, result->nr_findings);
	result_note_once(result, (struct tag){ TAG_PARTLY_KNOWN, .detail = note });
	free(note);
}

void known_revoke(struct result *result)
{
	if (result->verdict == VERDICT_KNOWN) {
		result->verdict = VERDICT_FAIL;
		result_set_cause(result, (struct tag){ 0 });
	}
	result_drop_notes(result, TAG_PARTLY_KNOWN);
	result_drop_notes(result, TAG_EXPIRED_WAIVER);
}

void known_apply(struct result *result, bool allows_expected)
{
	enum allowance by_default = allows_expected ? ALLOW_EXPECTED : ALLOW_NONE;
	const struct waiver *first = NULL, *expired = NULL;
	struct excuse *excuses;
	size_t nr_new = 0;
	char *text;

	defects_mention(result);
	/* A journal of 1.0 has a splat as a failure, and may have waived what no longer can be. */
	if (result->verdict == VERDICT_KNOWN &&
	    (result_has_splat(result) || strcmp(result->name, CORE_PMU_RESULT) == 0))
		known_revoke(result);
	if (result->verdict != VERDICT_FAIL || result_has_splat(result))
		return;
	excuses = find_excuses(has_upstream ? ALLOW_ALL : by_default, result, &expired);
	for_each(excuse, excuses, result->nr_findings ?: 1) {
		nr_new += !is_excused(excuse);
		first = first ?: excuse->waiver;
	}
	text = waiver_text(nr_new ? expired : first);
	if (!nr_new) {
		result->verdict = VERDICT_KNOWN;
		result_set_cause(result, text ? (struct tag){ TAG_WAIVER, .detail = text } :
						excuses->defect);
	} else if (expired) {
		result_note_once(result, (struct tag){ TAG_EXPIRED_WAIVER, expired->place, text });
	}
	if (nr_new && nr_new < result->nr_findings)
		put_new_first(result, excuses, nr_new);
	free(excuses);
	free(text);
}

struct use {
	bool matches, is_exact, is_needed;
	bool may_need_all; /* a result of its was not checked, and so may have any offender */
};

static void note_uses(const struct result *result, struct use *uses, bool *is_listed_needed)
{
	struct numbers candidates = glob_index_find(&known.by_name, result->name);
	struct fits fits = result->findings ? find_fits(result) : (struct fits){ 0 };

	for_each(number, candidates.items, candidates.count) {
		const char *glob = known.items[*number].glob;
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
			is_listed_needed[fit->listed - known.listed] = true;
	free(candidates.items);
	free(fits.items);
}

struct strings known_stale(const struct results *results, bool is_partial)
{
	struct use *uses = allocated(calloc(known.count + 1, sizeof(*uses)));
	bool *is_listed_needed = allocated(calloc(known.nr_listed + 1, sizeof(bool)));
	struct strings stale = { 0 };
	size_t first = 0;

	for_each_result(result, results)
		note_uses(result, uses, is_listed_needed);
	for_each_waiver(waiver, &known) {
		const struct use *use = &uses[waiver - known.items];
		size_t end = first + waiver->nr_offenders;

		if (has_expired(waiver))
			strings_add(&stale,
				    xasprintf("%s: %s %s %s", waiver->place, waiver->glob,
					      waiver_expiry(), waiver->details[WAIVER_EXPIRES]));
		else if (!use->is_needed && (!is_partial || use->is_exact))
			strings_add(&stale,
				    xasprintf("%s: %s %s", waiver->place, waiver->glob,
					      use->matches ? "passes" : "matches no result"));
		else if (!use->may_need_all && (!is_partial || use->is_exact))
			for (size_t i = first; i < end; i++)
				if (!is_listed_needed[i])
					strings_add(
						&stale,
						xasprintf("%s: %s no longer has the offender %s",
							  waiver->place, waiver->glob,
							  known.listed[i].glob));
		first = end;
	}
	free(uses);
	free(is_listed_needed);
	return stale;
}
