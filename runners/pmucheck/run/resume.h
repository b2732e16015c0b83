/* SPDX-License-Identifier: GPL-2.0 */
/* --resume and --after: going on past the rule that brought the kernel down. */
#ifndef PMUCHECK_RESUME_H
#define PMUCHECK_RESUME_H

#include "base/cli.h"
#include "engine/relay.h"
#include "formats/record.h"
#include "plan.h"

extern const struct cli_option resume_options[];

/* Its path, or NULL. */
const char *resume_journal(void);
/* Whether the run has --resume or --after, and so must know which rule a crash is in. */
bool is_resumable(void);
/* Reads the journal, and dies unless it was made under these @facts. Adds how this run starts. */
void resume_load(struct facts *facts, bool prints_tap);
/*
 * Dies unless the journal is of this plan. For --after, takes the earlier results off the plan,
 * and returns their names as keys.
 */
json_t *resume_fit(struct plan *plan);
/* Delivers the results, from the start of the relay's plan, that are not to be checked again. */
void resume_replay(struct relay *relay);
/* Delivers the last result: a crash that the journal has outside any rule, if there is one. */
void resume_carry_over(struct results *results);

#endif
