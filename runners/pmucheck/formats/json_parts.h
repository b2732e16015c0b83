/* SPDX-License-Identifier: GPL-2.0 */
/* What the JSON of a result and of a fleet have in common. Each returns a new value. */
#ifndef PMUCHECK_JSON_PARTS_H
#define PMUCHECK_JSON_PARTS_H

#include "record.h"

json_t *pack_strings(const struct strings *list);
json_t *pack_totals(const size_t counts[NR_VERDICTS]);
json_t *pack_results(const struct results *results);
/* Adds a member to @object for each of fact_groups. */
void pack_facts(json_t *object, const struct facts *facts);

#endif
