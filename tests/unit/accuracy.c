// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "../../suites/accuracy/caches.h"
#include "../../suites/accuracy/judge.h"
#include "drivers/index.h"

#define KIB 1024ULL

static enum fit fit_of(enum subject subject, struct identity identity, uint64_t per_thousand)
{
	const struct machine machine = { .identity = identity };
	struct pmu pmu = { .machine = &machine, .name = "cpu" };

	look_up_driver(&pmu);
	return judge(&(struct comparison){ bound_of(subject), &pmu, per_thousand, .whole = 1000 });
}

TEST(a_bound_fails_only_where_hardware_has_confirmed_it)
{
	const struct identity intel = { .arch = ARCH_X86, .is_intel = true };
	const struct identity other = { .arch = ARCH_X86 };

	EXPECT_EQ(fit_of(OF_BRANCHES, intel, 1010), WITHIN_BOUNDS);
	EXPECT_EQ(fit_of(OF_BRANCHES, intel, 1011), WRONG);
	EXPECT_EQ(fit_of(OF_BRANCHES, other, 1011), UNLIKELY);
	EXPECT_EQ(fit_of(OF_BRANCHES, other, 989), UNLIKELY);
}

TEST(a_grossly_wrong_count_fails_only_where_the_event_is_architectural)
{
	const struct identity x86 = { .arch = ARCH_X86 }, riscv = { .arch = ARCH_RISCV };

	EXPECT_EQ(fit_of(OF_BRANCHES, x86, 0), WRONG);
	EXPECT_EQ(fit_of(OF_BRANCHES, x86, 2000), WRONG);
	EXPECT_EQ(fit_of(OF_BRANCHES, riscv, 0), UNLIKELY);
	EXPECT_EQ(fit_of(OF_INSTRUCTIONS, riscv, 0), WRONG);
}

TEST(what_is_likely_is_possible)
{
	for_each(bound, bounds, nr_bounds) {
		EXPECT_LE(bound->likely.least, bound->likely.most);
		EXPECT_TRUE(bound->erratum || bound->likely.most);
		if (!bound->architectural_on)
			continue;
		EXPECT_LE(bound->possible.least, bound->likely.least);
		EXPECT_LE(bound->likely.most, bound->possible.most);
	}
}

static bool has_least(const char *event)
{
	for_each(bound, bounds, nr_bounds)
		for_each(name, bound->events, MAX_NAMES)
			if (*name && strcmp(*name, event) == 0 && bound->likely.least)
				return true;
	return false;
}

TEST(each_event_has_a_bound_that_zero_would_break)
{
	for_each(bound, bounds, nr_bounds) {
		for_each(name, bound->events, MAX_NAMES) {
			EXPECT_TRUE(!*name || has_least(*name)) TH_LOG("%s", *name);
		}
	}
}

TEST(a_chase_fits_in_one_cache_and_overflows_those_before_it)
{
	const struct caches caches = { .sizes = { 0, 48 * KIB, 1280 * KIB, 3072 * KIB } };

	EXPECT_EQ(size_past(&caches, 1), 256 * KIB);
	EXPECT_EQ(size_within(&caches, 2), 512 * KIB);
	EXPECT_EQ(size_past(&caches, 2), 8192 * KIB);
	EXPECT_EQ(size_within(&caches, 3), 0);
}

TEST(a_cache_of_no_known_size_is_taken_to_be_large)
{
	const struct caches caches = { 0 };

	EXPECT_EQ(size_past(&caches, 1), 512 * KIB);
	EXPECT_EQ(size_past(&caches, 2), 16384 * KIB);
	EXPECT_EQ(size_within(&caches, 2), 0);
}

TEST_HARNESS_MAIN
