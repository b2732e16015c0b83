/* SPDX-License-Identifier: GPL-2.0 */
/* Plays a scenario before the model, and makes a failure certain and small. */
#ifndef PMUCHECK_TRIAL_H
#define PMUCHECK_TRIAL_H

#include "promises.h"

struct trial {
	bool has_failed, is_beyond_delay;
	size_t step; /* at which it did */
	struct observation seen;
	struct range bounds;
	uint64_t earlier_count; /* of that event */
	int error; /* of that step's call */
	uint64_t checks, exact_checks; /* the latter allowed one value alone, and that not 0 */
	bool took_effect[MAX_SCENARIO_STEPS]; /* it was neither skipped nor refused */
	bool was_skipped[MAX_SCENARIO_STEPS];
};

/* For our own texts, which must be well formed. It lasts until the next call. */
struct scenario *scenario_of(const char *text);
bool has_kind(const struct scenario *scenario, enum kind kind);
/* Linux gives most warnings only once. Returns false if it cannot be told to give them again. */
bool forget_warnings(void);
/* Gives each counter the flags that its PMU needs of us. */
void fit_to_pmu(struct scenario *scenario, const struct facts *facts);
/* Skips the rule if it cannot begin. */
struct trial try_scenario(const struct scenario *scenario, const struct facts *facts);
/* After such a failure, nothing more can be trusted. */
bool has_damaged_kernel(const struct trial *trial);
/*
 * Whether the failure comes again, as none does that a busy machine has caused. One that rests on
 * time must do so with the scenario's times made longer, and they stay so.
 */
bool confirm_failure(struct scenario *scenario, const struct facts *facts, struct trial *trial);
/* Takes out whatever the failure does not need. */
void shrink_failure(struct scenario *scenario, const struct facts *facts, struct trial *trial);
/* Ends the scenario at its failure, with the `expect` step that decides it. */
void state_failure(struct scenario *scenario, const struct trial *trial);

#endif
