// SPDX-License-Identifier: GPL-2.0
/* What a register means for a kernel. These defects are made up. */
#include <kselftest_harness.h>

#include "engine/options.h"
#include "engine/waive.h"
#include "results/sign.h"

#define OF_CORE "tasks.acme.inherit"
#define OF_DRIVER "bench.acme.wraps"
#define CRASHING "groups.acme.capacity"
#define SIGNS(name, offender) ((const struct sign[]){ { name, offender }, { 0 } })

static const struct defect made_up[] = {
	{ .summary = "the core errs",
	  .pmus = "acme",
	  .since = POINT_RELEASE(5, 15, 0),
	  .fixed = POINT_RELEASE(7, 1, 2),
	  .backported = (const int[]){ POINT_RELEASE(6, 12, 50), 0 },
	  .in_core = true,
	  .signs = SIGNS(OF_CORE, "a child") },
	{ .summary = "acme errs", .pmus = "acme", .signs = SIGNS(OF_DRIVER, NULL) },
	{ .summary = "acme oopses",
	  .pmus = "acme",
	  .since = POINT_RELEASE(6, 2, 0),
	  .fixed = POINT_RELEASE(7, 0, 0),
	  .crashes = true,
	  .signs = SIGNS(CRASHING, "kernel log") },
};

static void boot(const char *release, int assumed, const char *pmu_name)
{
	struct pmu pmu = { .name = (char *)pmu_name };
	struct machine machine = { .pmus = &pmu, .nr_pmus = 1 };

	snprintf(machine.identity.release, sizeof(machine.identity.release), "%s", release);
	machine.identity.version = assumed ?: scan_release(&release);
	defects_look_up_in(made_up, COUNT_OF(made_up), &machine);
}

/* "known", "named" for a failure with a note, or "new". @further may be NULL. */
static const char *judged(const char *name, const char *offender, const char *further)
{
	struct result result = result_new(name, VERDICT_FAIL, NULL);
	const char *word;

	result_add_finding(&result, offender, "this", "that");
	if (further)
		result_add(&result,
			   &(struct finding){ strcmp(further, KERNEL_LOG) ? FINDING_CONDITION :
									    FINDING_SPLAT,
					      .offender = further });
	known_apply(&result, !options.strict);
	word = result.verdict == VERDICT_KNOWN ? "known" : result.nr_notes ? "named" : "new";
	result_free(&result);
	return word;
}

TEST(a_defect_of_the_core_is_expected_unless_an_update_fixes_it)
{
	static const char *const cases[][2] = {
		{ "5.10.200", "new" },	{ "5.15.0", "known" },	      { "6.1.0-9-arm64", "known" },
		{ "6.12.49", "named" }, { "6.12.50+deb13", "new" },   { "6.13-rc1", "known" },
		{ "7.1.1", "named" },	{ "7.1.2", "new" },	      { "7.2.0", "new" },
		{ "", "new" },		{ "6.12.9999999999", "new" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		boot(cases[i][0], 0, "acme");
		EXPECT_STREQ(cases[i][1], judged(OF_CORE, "a child", NULL))
		TH_LOG("%s", cases[i][0]);
	}
}

TEST(nothing_else_is_expected)
{
	boot("6.1.0", 0, "acme");
	EXPECT_STREQ("named", judged(OF_DRIVER, "a counter", NULL));
	EXPECT_STREQ("named", judged(OF_CORE, "a child", "a thread"));
	EXPECT_STREQ("named", judged(OF_CORE, "a child", "kernel log"));
	options.strict = true;
	EXPECT_STREQ("named", judged(OF_CORE, "a child", NULL));
	options.strict = false;
	boot("6.1.0", RELEASE(7, 2), "acme");
	EXPECT_STREQ("new", judged(OF_CORE, "a child", NULL));
}

TEST(a_crash_is_held_back_only_where_it_is_known)
{
	boot("6.12.0", 0, "acme");
	EXPECT_TRUE(known_crash(CRASHING).kind && !known_crash(OF_DRIVER).kind);
	boot("6.12.0", RELEASE(7, 3), "acme");
	EXPECT_TRUE(known_crash(CRASHING).kind);
	boot("6.1.0", RELEASE(6, 12), "acme");
	EXPECT_TRUE(known_crash(CRASHING).kind);
	boot("6.1.0", 0, "acme");
	EXPECT_TRUE(!known_crash(CRASHING).kind);
	boot("6.12.0", 0, "other");
	EXPECT_TRUE(!known_crash(CRASHING).kind);
}

TEST(only_its_own_name_asks_for_a_crash)
{
	static const char *const asking[] = { CRASHING, "groups.*.capacity", "*.capacity" };
	static const char *const others[] = { "*", "groups", "groups.acme.*", "groups.acme.cap*",
					      "groups.other.capacity" };

	boot("6.12.0", 0, "acme");
	for_each(glob, asking, COUNT_OF(asking)) {
		options.only = (struct strings){ (const char **)glob, 1 };
		EXPECT_TRUE(!known_crash(CRASHING).kind);
	}
	for_each(glob, others, COUNT_OF(others)) {
		options.only = (struct strings){ (const char **)glob, 1 };
		EXPECT_TRUE(known_crash(CRASHING).kind);
	}
}

TEST(the_verdict_names_each_defect_once)
{
	struct results results = { 0 };
	char *verdict;

	boot("6.12.0", 0, "acme");
	while (results.count < 3)
		*APPEND(results.items, results.count) =
			result_new(CRASHING, VERDICT_SKIP, "a cause");
	result_set_cause(&results.items[0], known_crash(CRASHING));
	result_set_cause(&results.items[1], known_crash(CRASHING));
	verdict = results_verdict_text(&results);
	EXPECT_TRUE(
		ends_with(verdict, "be made. Not run, as it crashes this kernel: acme oopses."));
	free(verdict);
	results_free(&results);
}

TEST(a_function_is_not_taken_for_one_whose_name_ends_alike)
{
	EXPECT_FALSE(has_seen("at __acme_read+0x10", "acme_read+"));
	EXPECT_TRUE(has_seen("acme_read+0x10", "acme_read+"));
	EXPECT_TRUE(has_seen("__acme_read+0x10, from acme_read+0x20", "acme_read+"));
	EXPECT_TRUE(has_seen("at __acme_read+0x10", "acme_read"));
}

TEST_HARNESS_MAIN
