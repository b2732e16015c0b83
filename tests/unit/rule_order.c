// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "engine/rule.h"

static const struct rule harmless, harmful = { .may_damage = true };

static const struct registered_rule in_order[] = {
	{ &harmless, "z.c", 1, 1 }, { &harmless, "z.c", 1, 2 }, { &harmless, "y.c", 2, 0 },
	{ &harmless, "a.c", 0, 5 }, { &harmless, "b.c", 0, 0 }, { &harmful, "z.c", 1, 0 },
	{ &harmful, "a.c", 0, 0 },
};

/* Seven is a prime, so each stride visits them all. */
TEST(the_order_of_linking_does_not_matter)
{
	for (size_t stride = 1; stride < COUNT_OF(in_order); stride++) {
		struct suite suite = { 0 };

		for (size_t i = 1; i <= COUNT_OF(in_order); i++)
			register_rule(&suite, in_order[i * stride % COUNT_OF(in_order)]);
		ASSERT_EQ(suite.nr_rules, COUNT_OF(in_order));
		EXPECT_EQ(memcmp(suite.rules, in_order, sizeof(in_order)), 0);
		free(suite.rules);
	}
}

TEST_HARNESS_MAIN
