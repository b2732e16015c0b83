// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "drivers/index.h"

static bool shares_counters(bool is_intel, int model)
{
	const struct machine machine = {
		.identity = { .arch = ARCH_X86, .is_intel = is_intel, .family = 6, .model = model }
	};
	struct pmu pmu = { .machine = &machine, .name = (char *)"cpu" };

	look_up_driver(&pmu);
	return has_quirk(&pmu, SHARED_WITH_SIBLING);
}

TEST(only_sandy_bridge_to_haswell_may_give_half_the_counters_to_a_sibling)
{
	enum { WESTMERE = 0x2c, SANDY_BRIDGE = 0x2a, HASWELL = 0x3f, BROADWELL = 0x4f };

	EXPECT_FALSE(shares_counters(true, WESTMERE));
	EXPECT_TRUE(shares_counters(true, SANDY_BRIDGE));
	EXPECT_TRUE(shares_counters(true, HASWELL));
	EXPECT_FALSE(shares_counters(true, BROADWELL));
	EXPECT_FALSE(shares_counters(false, HASWELL));
}

TEST_HARNESS_MAIN
