// SPDX-License-Identifier: GPL-2.0
#include "glob_index.h"

#include <stdlib.h>
#include <string.h>

/* Node 0 is the root, so 0 also stands for no node. */
struct glob_node {
	char byte;
	size_t child, sibling;
	struct numbers globs;
};

static size_t child_of(const struct glob_index *index, size_t node, char byte)
{
	size_t child = index->nodes[node].child;

	while (child && index->nodes[child].byte != byte)
		child = index->nodes[child].sibling;
	return child;
}

/* What follows a bracket or a backslash may not be literal. */
static const char *longest_literal(const char *glob, size_t *longest)
{
	const char *best = glob;

	for (*longest = 0;; glob++) {
		size_t length = strcspn(glob, "*?[\\");

		if (length > *longest) {
			*longest = length;
			best = glob;
		}
		glob += length;
		if (*glob != '*' && *glob != '?')
			return best;
	}
}

void glob_index_add(struct glob_index *index, const char *glob, size_t number)
{
	size_t length, node = 0;
	const char *literal = longest_literal(glob, &length);
	struct numbers *globs;

	if (!index->nodes)
		(void)APPEND(index->nodes, index->nr_nodes);
	for_each(byte, literal, length) {
		size_t child = child_of(index, node, *byte);

		if (!child) {
			struct glob_node added = { .byte = *byte,
						   .sibling = index->nodes[node].child };

			child = index->nodes[node].child = index->nr_nodes;
			*APPEND(index->nodes, index->nr_nodes) = added;
		}
		node = child;
	}
	globs = &index->nodes[node].globs;
	*APPEND(globs->items, globs->count) = number;
}

static void add_all(struct numbers *found, const struct numbers *more)
{
	for_each(number, more->items, more->count)
		*APPEND(found->items, found->count) = *number;
}

static int rising(const void *left, const void *right)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;

	return (a > b) - (a < b);
}

struct numbers glob_index_find(const struct glob_index *index, const char *text)
{
	struct numbers found = { 0 };
	size_t kept = 0;

	if (!index->nodes)
		return found;
	add_all(&found, &index->nodes->globs);
	for (; *text; text++)
		for (size_t i = 0, node = 0; text[i] && (node = child_of(index, node, text[i]));
		     i++)
			add_all(&found, &index->nodes[node].globs);
	if (found.items)
		qsort(found.items, found.count, sizeof(*found.items), rising);
	for_each(number, found.items, found.count)
		if (!kept || *number != found.items[kept - 1])
			found.items[kept++] = *number;
	found.count = kept;
	return found;
}

void glob_index_free(struct glob_index *index)
{
	for_each(node, index->nodes, index->nr_nodes)
		free(node->globs.items);
	free(index->nodes);
	*index = (struct glob_index){ 0 };
}
