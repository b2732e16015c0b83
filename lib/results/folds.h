/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the results of one rule on many like instances, so that they can be shown as one. */
#ifndef PMUCHECK_FOLDS_H
#define PMUCHECK_FOLDS_H

#include "result.h"

struct fold {
	char *name; /* "counting.uncore_cha_*.runs"; with one result, its own name */
	const struct result *first;
	size_t *places; /* of all, among the run's results */
	size_t count;
};

struct folds {
	struct fold *items;
	size_t count;
};

#define for_each_fold(fold, folds) for_each(fold, (folds)->items, (folds)->count)

/*
 * Has each result that @is_wanted once, with the folds in the order of their first results. Those
 * of a fold have one verdict.
 */
struct folds fold_results(const struct results *results,
			  bool (*is_wanted)(const struct result *result, const void *context),
			  const void *context);
void folds_free(struct folds *folds);

#endif
