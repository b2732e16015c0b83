/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Scenarios for a system PMU. Whatever the moves do, the witness must report what its counter
 * gained, and stay set up as it was.
 */
#ifndef PMUCHECK_LEARNED_SCENE_H
#define PMUCHECK_LEARNED_SCENE_H

#include "witness.h"

#define MAX_MOVES 10
#define MAX_OTHERS MAX_EVENTS_AT_ONCE
/* Of a leader that no move is throttling. */
#define CALM_PERIOD_NS 1000000000000

struct play;
struct move;

struct kind_of_move {
	const char *name; /* completes "after ..." */
	void (*make)(struct play *play, const struct move *move);
	bool needs_leader; /* a sampling clock, above the witness */
	bool is_about_another;
};

struct move {
	const struct kind_of_move *kind;
	int other; /* an index, for a move that is about another event */
	const void *detail;
};

struct scene {
	struct witness *witness;
	struct probe others[MAX_OTHERS];
	int nr_others, nr_early; /* the early ones start before the witness */
	struct move moves[MAX_MOVES];
	int nr_moves;
};

/* A scene, while it is played. */
struct play {
	const struct scene *scene;
	const struct witness *witness;
	int fd, leader, others[MAX_OTHERS];
	uint32_t mark; /* in the log, before the witness started */
	uint64_t expected;
	const char *flaw; /* the first */
	bool is_void; /* it can show no more, though through no fault */
	bool is_surplus; /* the flaw is too high a count */
};

struct outcome {
	const char *flaw;
	bool is_void, is_surplus;
	int moves_made;
};

/*
 * Nobody has said which stores zero a counter. So there is a flaw only if it comes every time, and
 * under every guess that explains the driver when the witness is alone.
 */
struct outcome judge(const struct scene *scene);
/* Up to so many @moves: "reads, after a restart, then the start of {writes}" */
const char *scene_text(const struct scene *scene, int moves);

/* For moves. */
void gain(struct play *play, uint64_t steps);
void check_count(struct play *play);
void start_other(struct play *play, int index);

#endif
