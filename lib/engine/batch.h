/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Live rules that cannot disturb each other get their first try side by side, when the first of
 * them is due. The results wait for their turn. docs/verdicts.md says which rules those are.
 */
#ifndef PMUCHECK_BATCH_H
#define PMUCHECK_BATCH_H

#include "live_rule.h"

/* Delivers the result that is due. The other @jobs of the plan may be tried beside it. */
void run_in_batch(struct relay *relay, const struct job *jobs);

#endif
