// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "base/stem.h"
#include "drivers/index.h"
#include "engine/options.h"
#include "engine/sharing.h"
#include "engine/survey.h"

/* The boxes have these places. After them comes one with another format, and then too few lids. */
#define BOXES MANY_INSTANCES
#define ODD_BOX BOXES
#define FIRST_LID (BOXES + 1)

static const struct rule shared = { .is_shared = true }, other = { .is_shared = true }, own;
static struct machine machine;

static void add_pmu(const char *kind, int number, const char *format)
{
	char name[32], digits[16];

	snprintf(name, sizeof(name), "%s_%d/", kind, number);
	snprintf(digits, sizeof(digits), "%d", 10 + number);
	capture_mark(&machine.capture, name, "type", digits);
	capture_mark(&machine.capture, name, "cpumask", digits);
	capture_mark(&machine.capture, name, "format/event", format);
}

static void build(void)
{
	for (int number = 0; number <= BOXES; number++)
		add_pmu("box", number, number == ODD_BOX ? "config:0-3" : "config:0-7");
	for (int number = 0; number < MANY_INSTANCES - 1; number++)
		add_pmu("lid", number, "config:0-7");
	capture_finish(&machine.capture);
	machine_build(&machine, false, look_up_driver);
	for_each_pmu(pmu, &machine)
		survey_of(pmu)->runs = true;
}

static void offer(const struct rule *rule, int place, enum verdict verdict, const char *text)
{
	struct result result = result_new(machine.pmus[place].name, verdict,
					  verdict == VERDICT_SKIP ? text : NULL);

	if (verdict == VERDICT_WARN)
		result_add_finding(&result, "the group", "it runs", text);
	sharing_offer(rule, &machine.pmus[place], &result);
	result_free(&result);
}

/* "pass box_0", or "none" */
static const char *taken(const struct rule *rule, int place)
{
	static char text[64];
	struct result result;

	if (!sharing_take(rule, &machine.pmus[place], "name", &result))
		return "none";
	snprintf(text, sizeof(text), "%s %s", verdict_name(result.verdict),
		 result_find_note(&result, TAG_SHARED)->tag.subject);
	result_free(&result);
	return text;
}

TEST(a_pass_serves_like_instances_for_that_rule)
{
	build();
	offer(&shared, 0, VERDICT_PASS, NULL);
	offer(&own, 0, VERDICT_PASS, NULL);
	offer(&shared, FIRST_LID, VERDICT_PASS, NULL);
	EXPECT_STREQ("pass box_0", taken(&shared, BOXES - 1));
	EXPECT_STREQ("none", taken(&other, 1));
	EXPECT_STREQ("none", taken(&own, 1));
	EXPECT_STREQ("none", taken(&shared, ODD_BOX));
	EXPECT_STREQ("none", taken(&shared, FIRST_LID + 1));
	options.thorough = true;
	EXPECT_STREQ("none", taken(&shared, 1));
}

TEST(an_instance_with_another_survey_is_checked)
{
	build();
	offer(&shared, 0, VERDICT_PASS, NULL);
	survey_of(&machine.pmus[1])->runs = false;
	survey_of(&machine.pmus[2])->has_moving_event = true;
	EXPECT_STREQ("none", taken(&shared, 1));
	EXPECT_STREQ("none", taken(&shared, 2));
}

TEST(after_a_failure_each_is_checked)
{
	build();
	offer(&shared, 0, VERDICT_FAIL, NULL);
	offer(&shared, 1, VERDICT_FAIL, NULL);
	EXPECT_STREQ("none", taken(&shared, 2));
	offer(&shared, 2, VERDICT_PASS, NULL);
	EXPECT_STREQ("none", taken(&shared, 3));
}

TEST(a_warning_is_shared_only_if_the_next_repeats_it)
{
	build();
	offer(&shared, 0, VERDICT_WARN, "stuck");
	EXPECT_STREQ("none", taken(&shared, 1));
	offer(&shared, 1, VERDICT_WARN, "stuck");
	EXPECT_STREQ("warn box_1", taken(&shared, 2));
	offer(&other, 0, VERDICT_WARN, "stuck");
	offer(&other, 1, VERDICT_WARN, "slow");
	offer(&other, 2, VERDICT_PASS, NULL);
	EXPECT_STREQ("none", taken(&other, 3));
}

TEST(a_skip_is_shared_once_two_agree)
{
	build();
	offer(&shared, 0, VERDICT_SKIP, "busy");
	offer(&shared, 1, VERDICT_SKIP, "still");
	EXPECT_STREQ("none", taken(&shared, 2));
	offer(&shared, 2, VERDICT_SKIP, "still");
	EXPECT_STREQ("skip box_2", taken(&shared, 3));
}

TEST(a_stem_has_no_numbers_or_addresses)
{
	static const char *const pairs[][2] = {
		{ "uncore_cha_12", "uncore_cha_*" },
		{ "hisi_sccl3_l3c10", "hisi_sccl*_l*c*" },
		{ "smmuv3_pmcg_ff88840", "smmuv*_pmcg_*" },
		{ "dead_beef", "dead_beef" },
		{ "", "" },
	};

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		char *stem = stem_of(pairs[i][0]);

		EXPECT_STREQ(pairs[i][1], stem);
		free(stem);
	}
}

TEST_HARNESS_MAIN
