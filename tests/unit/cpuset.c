// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "base/cpuset.h"
#include "random.h"

TEST(parses_lists)
{
	struct cpuset set;

	ASSERT_EQ(NULL, cpuset_parse(&set, "0-2,63-64,8191"));
	EXPECT_EQ(6, cpuset_count(&set));
	EXPECT_EQ(63, cpuset_next(&set, 2));
	EXPECT_EQ(8191, cpuset_next(&set, 64));
	EXPECT_EQ(-1, cpuset_next(&set, 8191));
	ASSERT_EQ(NULL, cpuset_parse(&set, ""));
	EXPECT_EQ(-1, cpuset_first(&set));
}

TEST(refuses_what_is_no_list)
{
	static const char *const bad[] = { "8192", "1,",  ",1", "3-1", "1-",
					   "-1",   "0x1", "01", "1 2", "0-99999999999999999999" };
	struct cpuset set;

	for_each(list, bad, COUNT_OF(bad)) {
		EXPECT_NE(NULL, cpuset_parse(&set, *list)) TH_LOG("accepted %s", *list);
		EXPECT_EQ(0, cpuset_count(&set));
	}
}

TEST(any_set_survives_its_text)
{
	for (int round = 0; round < 300; round++) {
		struct cpuset set = { 0 }, again;
		char *list;

		for (uint64_t runs = random_below(20); runs; runs--)
			for (int cpu = random_below(MAX_CPUS); cpu < MAX_CPUS && random_below(8);
			     cpu++)
				cpuset_add(&set, cpu);
		list = cpuset_format(&set);
		EXPECT_EQ(NULL, cpuset_parse(&again, list));
		EXPECT_EQ(0, memcmp(&set, &again, sizeof(set)));
		free(list);
	}
}

TEST_HARNESS_MAIN
