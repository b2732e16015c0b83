// SPDX-License-Identifier: GPL-2.0
/* A suite whose rules make each kind of comparison, for tests/test_findings.py. */
#include <unistd.h>

#include "made_up_rule.h"
#include "probes/probe.h"

static const char *must_not_be_evaluated(void)
{
	rule_skip("the words of a comparison that held were evaluated");
}

static void all_hold(const struct pmu *pmu)
{
	int evaluations = 0;

	(void)pmu;
	require_that(true, must_not_be_evaluated(), "this", must_not_be_evaluated());
	require_equal(must_not_be_evaluated(), ++evaluations, 1);
	require_within("both bounds", ++evaluations, 2, 2, .seen = must_not_be_evaluated());
	require_equal("evaluations", 2, evaluations);
	expect_text("no file", NULL, NULL);
	expect_text("a file", "a", "a");
	expect_open("any refusal", ANY_ERRNO, EBUSY);
	expect_errno("a call", close(-1), EBADF);
}

static void none_holds(const struct pmu *pmu)
{
	(void)pmu;
	expect_that(false, "that", "this", "another");
	expect_equal("equal", 3, 4);
	expect_hex("hex", 0xff, UINT64_MAX);
	expect_within("within", 1, 2, 5);
	expect_at_least("at least", 0, UINT64_MAX - 1, .expected = "own words");
	expect_at_most("at most", 7, 6);
	expect_measured("misses", "measured", 9, 1, 8);
	expect_text("text", "a b=\\x20", NULL);
	expect_text("text with a line", NULL, "<a>\nok 1");
	expect_open("{config=0x1} on CPU 12 in a group", 0, 524);
	expect_open("{config=0x1} for a task on CPU 0", ANY_ERRNO, 0);
	expect_errno("call", close(-1), EINVAL);
	require_call("required", EPERM, 0);
	expect_equal("never reached", 0, 1);
}

static void only_warns(const struct pmu *pmu)
{
	(void)pmu;
	expect_equal("warns", 0, 1, .warns = true);
	expect_equal("excused", 0, 1, .excused = true);
	expect_equal("lenient", 0, 1, .leniency = { .warns = true, .why = "it is held" });
	expect_equal("excused by a helper", 0, 1, .leniency.excused = true);
}

static void open_is_refused(const struct pmu *pmu)
{
	struct probe probe = probe_for(find_pmu_named(pmu->machine, "software"));

	probe.attr.config = 999;
	expect_open(probe_text(&probe), 0, probe_errno(&probe));
}

static void call_is_refused(const struct pmu *pmu)
{
	struct probe probe = probe_for(find_pmu_named(pmu->machine, "software"));

	expect_errno("a write", write(probe_open(&probe), "", 1), 0);
}

static void inner(bool ends)
{
	end_unless(expect_that(false, "in a helper", "this", "that") || !ends);
}
#define inner(...) FROM_HERE(inner(__VA_ARGS__))

static void outer(bool ends)
{
	inner(ends);
}
#define outer(...) FROM_HERE(outer(__VA_ARGS__))

static void uses_helpers(const struct pmu *pmu)
{
	(void)pmu;
	outer(false);
	expect_that(false, "after a helper", "this", "that");
	outer(true);
}

#define OFFLINE_RULE(name, function)  \
	RULE({ .id = name,            \
	       .says = name,          \
	       .breach = WRONG_COUNT, \
	       .whole_system = true,  \
	       .check = function })

OFFLINE_RULE("helpers", uses_helpers);
OFFLINE_RULE("all-hold", all_hold);
OFFLINE_RULE("none-holds", none_holds);
OFFLINE_RULE("only-warns", only_warns);
LIVE_RULE("none-holds-live", none_holds);
LIVE_RULE("open-is-refused", open_is_refused);
LIVE_RULE("call-is-refused", call_is_refused);

/* Not a suite whose steps are always decisive. */
SUITE_MAIN("ring", "nothing")
