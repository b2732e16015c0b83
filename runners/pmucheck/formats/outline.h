/* SPDX-License-Identifier: GPL-2.0 */
/* What a person wants to know of a record, for the terminal's summary and the pages alike. */
#ifndef PMUCHECK_OUTLINE_H
#define PMUCHECK_OUTLINE_H

#include "record.h"

/* A new object: for each cause of a skip, the places of its results. The commonest comes first. */
json_t *skips_by_cause(const struct results *results);
/* The cause under which that has a skip. */
const char *skip_heading(const struct result *result);
/* What the run cannot show, as heap sentences. */
struct strings limits_of(const struct record *record);
/* "suite.rule", as a heap string. */
char *rule_of(const struct result *result);

#endif
