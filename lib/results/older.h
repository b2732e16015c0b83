/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one reader of our own prose. Up to 1.1, results were stored as sentences alone, and the data
 * has to be taken from those. That wording is frozen here, whatever we say today.
 */
#ifndef PMUCHECK_OLDER_RESULT_H
#define PMUCHECK_OLDER_RESULT_H

#include "result.h"

/* For a result that was read from a file: types whatever in it is not typed. */
void type_older_result(struct result *result);

#endif
