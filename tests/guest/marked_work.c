// SPDX-License-Identifier: GPL-2.0
/* Does known work for perf to record, and prints the addresses that the record must have. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workloads/marked.h"

static char lines[4 << 20] __attribute__((aligned(4096)));
static char **numbers;

/* The spots take turns. */
static void visit_spots(void)
{
	for (int turn = 0; numbers[turn]; turn++)
		visit(turn % NR_SPOTS, strtoul(numbers[turn], NULL, 10));
}

static void touch(void)
{
	size_t bytes = strtoul(numbers[1], NULL, 10);

	memset(lines, 1, bytes);
	touch_lines(lines, strtoul(numbers[0], NULL, 10), bytes - LINE_BYTES);
}

int main(int argc, char **argv)
{
	uintptr_t returns[NESTED_CALLS];
	bool touches = argc == 4 && strcmp(argv[1], "touch") == 0 &&
		       strtoul(argv[3], NULL, 10) <= sizeof(lines);

	if (!touches && (argc < 3 || strcmp(argv[1], "visit") != 0)) {
		fputs("usage: marked_work visit ROUNDS... | touch ROUNDS BYTES\n", stderr);
		return 2;
	}
	numbers = argv + 2;
	nest(touches ? touch : visit_spots, returns);
	printf("first=%" PRIxPTR " second=%" PRIxPTR " size=%zx lines=%" PRIxPTR " load=%" PRIxPTR
	       " store=%" PRIxPTR,
	       spot_start(FIRST_SPOT), spot_start(SECOND_SPOT), spot_size(FIRST_SPOT),
	       (uintptr_t)lines, (uintptr_t)touch_marks.load, (uintptr_t)touch_marks.store);
	printf(" inner=%" PRIxPTR " middle=%" PRIxPTR " outer=%" PRIxPTR "\n", returns[0],
	       returns[1], returns[2]);
	return 0;
}
