/* SPDX-License-Identifier: GPL-2.0 */
/* Seeded randomness for property tests: every run sees the same cases. */
#ifndef PMUCHECK_RANDOM_H
#define PMUCHECK_RANDOM_H

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

static unsigned short random_state[3] = { 2026, 12, 25 };

static inline uint64_t random_below(uint64_t limit)
{
	return (uint64_t)nrand48(random_state) % limit;
}

static inline uint64_t random_word(void)
{
	return random_below(1 << 22) << 42 ^ random_below(1 << 22) << 21 ^ random_below(1 << 22);
}

/* Fills @text with pieces that matter to our formats, and with any byte but NUL. */
static inline void random_text(char *text, size_t size)
{
	static const char *const pieces[] = {
		"\n",
		"\r",
		" ",
		"\t",
		":",
		"\\",
		"\\x41",
		"# ",
		"> ",
		"\033[1m",
		"ok 1 a.b.c",
		"\xef\xbb\xbf",
		"# pmucheck snapshot 1",
		"# snapshot: ",
		"# end of pmucheck snapshot",
		"# seen: ",
		"a",
		"0",
	};
	size_t length = 0;

	for (uint64_t left = random_below(6); left && length + 32 < size; left--) {
		if (random_below(4))
			length = stpcpy(text + length, pieces[random_below(COUNT_OF(pieces))]) -
				 text;
		else
			text[length++] = (char)(1 + random_below(255));
	}
	text[length] = '\0';
}

#endif
