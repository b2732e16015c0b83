// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "random.h"
#include "results/tap.h"
#include "results/tap_parse.h"

static struct result random_result(void)
{
	struct result result;
	char text[3][128];

	random_text(text[0], sizeof(text[0]));
	result = result_new("suite.pmu.rule", random_below(NR_VERDICTS),
			    random_below(2) ? text[0] : NULL);
	for (uint64_t left = random_below(4); left; left--) {
		for (int i = 0; i < 3; i++)
			random_text(text[i], sizeof(text[i]));
		result_add_finding(&result, text[0], text[1], text[2]);
	}
	for (uint64_t left = random_below(3); left; left--)
		result_measure(&result, left == 1 ? "counters" : "l2-count",
			       UINT64_MAX >> random_below(64), random_below(2),
			       UINT64_MAX - random_below(2));
	return result;
}

TEST(any_result_survives_tap)
{
	struct results written = { 0 };
	struct tap_parser parser = { 0 };
	int terminal = dup(STDOUT_FILENO);
	FILE *output = allocated(tmpfile());
	size_t count = 0;
	char line[4096];

	fflush(stdout);
	dup2(fileno(output), STDOUT_FILENO);
	while (written.count < 500) {
		struct result *result = APPEND(written.items, written.count);

		*result = random_result();
		tap_result(result);
	}
	tap_flush();
	dup2(terminal, STDOUT_FILENO);
	ASSERT_EQ(0, fseek(output, 0, SEEK_SET));
	while (fgets(line, sizeof(line), output)) {
		const struct result *sent = &written.items[count];
		struct result got;

		line[strcspn(line, "\n")] = '\0';
		if (!tap_parse_line(&parser, line, &got))
			continue;
		ASSERT_LT(count++, written.count);
		ASSERT_EQ(sent->verdict, got.verdict);
		ASSERT_STREQ(sent->cause ? sent->cause : "none", got.cause ? got.cause : "none");
		ASSERT_EQ(sent->nr_findings, got.nr_findings);
		for (size_t i = 0; i < got.nr_findings; i++) {
			ASSERT_STREQ(sent->findings[i].offender, got.findings[i].offender);
			ASSERT_STREQ(sent->findings[i].expected, got.findings[i].expected);
			ASSERT_STREQ(sent->findings[i].seen, got.findings[i].seen);
		}
		ASSERT_EQ(sent->nr_measurements, got.nr_measurements);
		for (size_t i = 0; i < got.nr_measurements; i++) {
			ASSERT_STREQ(sent->measurements[i].name, got.measurements[i].name);
			ASSERT_EQ(sent->measurements[i].value, got.measurements[i].value);
			ASSERT_EQ(sent->measurements[i].least, got.measurements[i].least);
			ASSERT_EQ(sent->measurements[i].most, got.measurements[i].most);
		}
		result_free(&got);
	}
	EXPECT_EQ(written.count, count);
	fclose(output);
	results_free(&written);
}

TEST_HARNESS_MAIN
