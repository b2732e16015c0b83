// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "engine/filter.h"
#include "engine/options.h"
#include "random.h"

TEST(a_glob_matches_a_name_or_its_leading_parts)
{
	EXPECT_TRUE(name_matches("sysfs", "sysfs.cpu.type"));
	EXPECT_TRUE(name_matches("sysfs.cpu", "sysfs.cpu.type"));
	EXPECT_TRUE(name_matches("*.type", "sysfs.cpu.type"));
	EXPECT_FALSE(name_matches("sysfs.cpu", "sysfs.cpu_atom.type"));
	EXPECT_FALSE(name_matches("sys", "sysfs.cpu.type"));
}

/* Reading less of the machine for --only must never lose a result that it selects. */
TEST(what_is_selected_is_read)
{
	static const char *const pieces[] = { "*", "?", ".",	".",   "a",
					      "b", "c", "[ab]", "[.]", "\\." };
	int selected = 0;
	char glob[64];
	const char *only = glob;

	options.only = (struct strings){ &only, 1 };
	for (int round = 0; round < 50000; round++) {
		char *end = glob;

		for (uint64_t left = 1 + random_below(5); left; left--)
			end = stpcpy(end, pieces[random_below(COUNT_OF(pieces))]);
		if (!filter_selects("a.b.c"))
			continue;
		selected++;
		ASSERT_TRUE(filter_may_select_suite("a") && filter_may_select_pmu("b"))
		TH_LOG("%s", glob);
	}
	EXPECT_GT(selected, 1000);
	only = "a.b*.c";
	EXPECT_FALSE(filter_may_select_suite("b"));
	EXPECT_FALSE(filter_may_select_pmu("a"));
}

TEST_HARNESS_MAIN
