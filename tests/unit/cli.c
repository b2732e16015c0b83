// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "base/cli.h"

#define NR_OPTIONS 200

TEST(any_number_of_options_is_parsed)
{
	static struct cli_option table[NR_OPTIONS + 1];
	static bool given[NR_OPTIONS];
	const struct cli_option *const tables[] = { table, NULL };
	char *argv[] = { "test", "--flag-199", NULL };

	for (int i = 0; i < NR_OPTIONS; i++)
		table[i] = (struct cli_option){ xasprintf("flag-%d", i), .flag = &given[i] };
	/* The harness has used getopt() itself. */
	optind = 0;
	cli_parse_options(2, argv, "", tables);
	EXPECT_TRUE(given[NR_OPTIONS - 1]);
	EXPECT_FALSE(given[0]);
}

TEST_HARNESS_MAIN
