// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "base/glob_index.h"
#include "random.h"

#define NR_GLOBS 300

static void compose(char *text, const char *const *pieces, size_t nr_pieces)
{
	for (uint64_t left = 1 + random_below(6); left; left--)
		text = stpcpy(text, pieces[random_below(nr_pieces)]);
}

TEST(no_glob_that_matches_is_missed)
{
	static const char *const pieces[] = { "a", "b",	   "ab",   ".",	   "[",	 "]",	       "*",
					      "?", "[ab]", "[!a]", "[]a]", "\\", "[[:alpha:]]" };
	static char globs[NR_GLOBS][80];
	struct glob_index index = { 0 };
	size_t matches = 0, candidates = 0;

	for (size_t number = 0; number < NR_GLOBS; number++) {
		compose(globs[number], pieces, COUNT_OF(pieces));
		glob_index_add(&index, globs[number], number);
	}
	for (int round = 0; round < 300; round++) {
		bool is_found[NR_GLOBS] = { 0 };
		struct numbers found;
		char text[80];

		compose(text, pieces, 7);
		found = glob_index_find(&index, text);
		for_each(number, found.items, found.count)
			is_found[*number] = true;
		for (size_t number = 0; number < NR_GLOBS; number++) {
			if (!glob_matches(globs[number], text) && strcmp(globs[number], text) != 0)
				continue;
			matches++;
			EXPECT_TRUE(is_found[number]) TH_LOG("%s for %s", globs[number], text);
		}
		candidates += found.count;
		free(found.items);
	}
	EXPECT_GT(matches, 300);
	EXPECT_LT(candidates, 300 * NR_GLOBS);
	glob_index_free(&index);
}

TEST_HARNESS_MAIN
