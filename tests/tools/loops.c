// SPDX-License-Identifier: GPL-2.0
/* loops NAME ROUNDS BYTES: runs a known loop, and prints what it says that one round does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workloads/known.h"

#define LINE 64

int main(int argc, char **argv)
{
	struct buffer buffer = { .stride = LINE };

	for_each(loop, known_loops, NR_LOOPS) {
		if (argc != 4 || strcmp(loop->name, argv[1]) != 0)
			continue;
		buffer.size = parse_decimal(argv[3]);
		buffer.bytes = allocated(aligned_alloc(LEAST_BUFFER, buffer.size));
		link_lines(&buffer, LINE);
		loop->run(&buffer, parse_decimal(argv[2]));
		printf("%d %u %u %u %u\n", loops_are_exact, loop->per_round[INSTRUCTIONS],
		       loop->per_round[BRANCHES], loop->per_round[LOADS], loop->per_round[STORES]);
		free(buffer.bytes);
		return 0;
	}
	die("usage: loops NAME ROUNDS BYTES");
}
