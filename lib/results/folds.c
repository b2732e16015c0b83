// SPDX-License-Identifier: GPL-2.0
#include "folds.h"

#include <stdlib.h>
#include <string.h>

#include "base/stem.h"

struct keyed {
	char *name;
	const struct result *result;
	size_t place;
};

static char *folded_name(const char *name)
{
	char *stem, *folded;

	if (!is_result_name(name))
		return xstrdup(name);
	stem = stem_of(name_part(name, NAME_PMU));
	folded = xasprintf("%s.%s.%s", name_part(name, NAME_SUITE), stem,
			   name_part(name, NAME_RULE));
	free(stem);
	return folded;
}

static int compare_keys(const struct keyed *a, const struct keyed *b)
{
	return strcmp(a->name, b->name) ?: (int)a->result->verdict - (int)b->result->verdict;
}

static int by_place(const struct result *a, const struct result *b)
{
	return (a > b) - (a < b);
}

static int by_key(const void *left, const void *right)
{
	const struct keyed *a = left, *b = right;

	return compare_keys(a, b) ?: by_place(a->result, b->result);
}

static int by_first_result(const void *left, const void *right)
{
	const struct fold *a = left, *b = right;

	return by_place(a->first, b->first);
}

static void add_fold(struct folds *folds, const char *name, const struct keyed *first, size_t count)
{
	struct fold *fold = APPEND(folds->items, folds->count);

	fold->name = xstrdup(name);
	fold->first = first->result;
	for_each(keyed, first, count)
		*APPEND(fold->places, fold->count) = keyed->place;
}

struct folds fold_results(const struct results *results,
			  bool (*is_wanted)(const struct result *result, const void *context),
			  const void *context)
{
	struct folds folds = { 0 };
	struct keyed *all = NULL;
	size_t count = 0;

	for_each_result(result, results)
		if (is_wanted(result, context))
			*APPEND(all, count) = (struct keyed){ folded_name(result->name), result,
							      result - results->items };
	if (!all)
		return folds;
	qsort(all, count, sizeof(*all), by_key);
	for (size_t first = 0, next = 0; first < count; first = next) {
		while (next < count && !compare_keys(&all[first], &all[next]))
			next++;
		if (next - first >= MANY_INSTANCES)
			add_fold(&folds, all[first].name, &all[first], next - first);
		else
			for_each(keyed, all + first, next - first)
				add_fold(&folds, keyed->result->name, keyed, 1);
	}
	for_each(keyed, all, count)
		free(keyed->name);
	free(all);
	if (folds.items)
		qsort(folds.items, folds.count, sizeof(*folds.items), by_first_result);
	return folds;
}

void folds_free(struct folds *folds)
{
	for_each_fold(fold, folds)
	{
		free(fold->name);
		free(fold->places);
	}
	free(folds->items);
}
