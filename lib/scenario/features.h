/* SPDX-License-Identifier: GPL-2.0 */
/* What scenarios are made of, and which combinations of it have been covered. */
#ifndef PMUCHECK_FEATURES_H
#define PMUCHECK_FEATURES_H

#include "promises.h"

#define MAX_FEATURES 256
#define MAX_THEME 24
#define NOT_PLAYED (MAX_SCENARIO_STEPS - 1)

/* Pseudo-values of TASK and of GROUP, for the shape of a scenario. */
enum { ON_THREAD = 2, ON_WORKER };
enum { AS_SIBLING = 1, IN_CROWD };

/* A property of the event that a scenario is about, or a step that is taken meanwhile. */
struct feature_of_scenario {
	enum verb verb; /* DO_OPEN for a property */
	enum argument argument; /* which it sets, or adds a bit to; 0 for a plain step */
	uint64_t value;
	enum kind kind; /* that brings it out, if only one does; else 0 */
	bool is_slow, is_refused;
	bool is_by_kind; /* only the kind of event bears on it */
	bool mutes; /* with it, the event may not open, or have nothing to count */
};

typedef const struct feature_of_scenario *feature_t;

/* The features that one scenario brings together. */
struct theme {
	size_t count;
	bool is_slow, is_refused, is_muted;
	feature_t features[MAX_THEME];
	size_t steps[MAX_THEME]; /* where the scenario has each */
};

/* Combinations of two features or of three. */
struct coverage {
	int strength;
	uint64_t count;
	uint64_t bits[MAX_FEATURES][MAX_FEATURES][MAX_FEATURES / 64];
};

struct planner {
	uint64_t random;
	struct coverage planned;
	bool fills_gaps; /* that an earlier round has left */
	uint64_t start, cursor; /* every combination before it has been planned */
};

/* Lists those that the open stage can play. Returns how many combinations they have. */
uint64_t list_features(const struct facts *facts, int strength);
/* It plans every combination, or those that are not @done. */
void begin_round(struct planner *planner, int strength, const struct coverage *done);
/* The next that has a combination not yet planned in this round. Returns false at its end. */
bool next_theme(struct planner *planner, struct theme *theme);
bool compete(feature_t first, feature_t second);
void cover(struct coverage *coverage, const feature_t *features, size_t count);
/* Below @limit. */
uint64_t random_below(uint64_t *state, uint64_t limit);

/* Writes the steps for @theme, and notes in it where each feature is. */
void compose(struct theme *theme, const struct facts *facts, uint64_t seed,
	     struct scenario *scenario);

#endif
