/* SPDX-License-Identifier: GPL-2.0 */
/* --profile: the rules that hold a run to a profile. */
#ifndef PMUCHECK_QUALIFY_H
#define PMUCHECK_QUALIFY_H

#include "formats/record.h"
#include "rule_text.h"

/* Adds the names of the profile's own results to @own, and of those it requires to @required. */
void qualify_plan(json_t *profile, struct strings *own, struct strings *required);
/* Judges one of its own results. @left_out: names that --after passed over, as keys. */
struct result qualify_judge(json_t *profile, const char *name, struct record *record,
			    json_t *left_out);
/* Adds these rules, for `explain`. */
void qualify_describe(struct catalogue *catalogue);

#endif
