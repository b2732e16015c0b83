/* SPDX-License-Identifier: GPL-2.0 */
/* Finds which of many globs may match a text, without trying each. */
#ifndef PMUCHECK_GLOB_INDEX_H
#define PMUCHECK_GLOB_INDEX_H

#include "util.h"

struct numbers {
	size_t *items;
	size_t count;
};

/* Starts zeroed. A trie of each glob's longest literal part. */
struct glob_index {
	struct glob_node *nodes;
	size_t nr_nodes;
};

void glob_index_add(struct glob_index *index, const char *glob, size_t number);
/* The numbers of all that match a part of @text, and perhaps more: rising, on the heap. */
struct numbers glob_index_find(const struct glob_index *index, const char *text);
void glob_index_free(struct glob_index *index);

#endif
