// SPDX-License-Identifier: GPL-2.0
#include "siblings.h"

#include <stdlib.h>

#define NAMES_IN_REMARK 12

static size_t number_in(json_t *table, const char *key)
{
	return json_integer_value(json_object_get(table, key));
}

static void set_number(json_t *table, const char *key, size_t number)
{
	json_object_set_new(table, key, json_integer((json_int_t)number));
}

/* Has "boards" that show all their PMUs, how many of those have each of the "pmus", and a "plan".
 */
static json_t *kind_of(json_t *kinds, const struct board *board)
{
	char *key = xasprintf("%s\n%s", facts_get(&board->facts, "board") ?: "",
			      facts_get(&board->facts, "cpu") ?: "");
	json_t *kind = member(kinds, key, json_object);

	free(key);
	return kind;
}

static void count_board(json_t *kind, const struct board *board)
{
	json_t *pmus = member(kind, "pmus", json_object);

	if (board->planned > number_in(kind, "plan"))
		set_number(kind, "plan", board->planned);
	if (!board->shows_all_pmus)
		return;
	set_number(kind, "boards", number_in(kind, "boards") + 1);
	for_each(label, board->pmus, board->nr_pmus)
		set_number(pmus, *label, number_in(pmus, *label) + 1);
}

static void remark_on_pmus(struct board *board)
{
	const struct strings *missing = &board->missing_pmus;
	char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	fprintf(out, "It lacks %zu PMU%s that its siblings have:", missing->count,
		missing->count == 1 ? "" : "s");
	for (size_t i = 0; i < missing->count && i < NAMES_IN_REMARK; i++)
		fprintf(out, " %s", missing->items[i]);
	fputs(missing->count > NAMES_IN_REMARK ? " ..." : "", out);
	fclose(out);
	strings_add(&board->remarks, allocated(text));
}

/* A PMU is due if at least half of the other boards have it. */
static void find_missing(json_t *kind, struct board *board)
{
	json_t *pmus = json_object_get(kind, "pmus"), *own = allocated(json_object());

	for_each(label, board->pmus, board->nr_pmus)
		member(own, *label, json_true);
	for_each_key(label, pmus)
		if (!json_object_get(own, label) &&
		    2 * number_in(pmus, label) + 1 >= number_in(kind, "boards"))
			strings_add(&board->missing_pmus, xstrdup(label));
	json_decref(own);
	if (board->missing_pmus.count)
		remark_on_pmus(board);
}

static void judge(json_t *kind, struct board *board)
{
	size_t plan = number_in(kind, "plan");

	if (board->shows_all_pmus)
		find_missing(kind, board);
	if (board->is_partial) {
		strings_add(&board->remarks,
			    xstrdup("A partial run: --only, --skip or --after left results out."));
	} else if (board->planned && 2 * board->planned < plan && !board->missing_pmus.count) {
		/* Such as a single suite, which records no filter. */
		board->is_partial = true;
		strings_add(&board->remarks,
			    xasprintf("A partial run: it has %zu results, and a sibling %zu.",
				      board->planned, plan));
	}
}

void compare_siblings(struct fleet *fleet)
{
	json_t *kinds = allocated(json_object());

	for_each_board(board, fleet)
		count_board(kind_of(kinds, board), board);
	for_each_board(board, fleet)
		judge(kind_of(kinds, board), board);
	json_decref(kinds);
}
