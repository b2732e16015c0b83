/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one way for a check to compare. Each expect_ call is evidence, without which a check cannot
 * pass, and yields whether it held. If it did not, the call records a finding with both values and
 * our file and line, and the check goes on. A require_ call then ends the check.
 *
 * Known-failure lists match on the offender, so nothing in it may vary from run to run. After the
 * last argument may come fields of struct breach_details:
 *
 *	expect_at_least("an event that ran", count, 1, .expected = "a count", .warns = is_guest);
 *
 * The offender, the sentences and those fields are evaluated only if the comparison fails.
 */
#ifndef PMUCHECK_COMPARE_H
#define PMUCHECK_COMPARE_H

#include <errno.h>

#include "base/errno_names.h"
#include "report.h"

/* For a helper that decides how much a breach weighs. */
struct leniency {
	bool warns, excused;
	const char *why; /* is added to what was seen */
};

struct breach_details {
	const char *offender;
	const char *expected, *seen; /* in place of the sentences that the values give */
	bool warns; /* it is never more than a warning */
	bool excused; /* nothing is recorded */
	struct leniency leniency;
};

/* For a condition that has no values to show. */
#define expect_that(holds, who, expected_words, seen_words, ...) \
	({ evidence(holds) || rule_breach(who, expected_words, seen_words, __VA_ARGS__); })

#define expect_equal(who, wanted, got, ...) \
	EXPECT_EXACTLY(FINDING_NUMBER, who, wanted, got, __VA_ARGS__)
/* The same, shown in hexadecimal. */
#define expect_hex(who, wanted, got, ...) \
	EXPECT_EXACTLY(FINDING_BITS, who, wanted, got, __VA_ARGS__)

/* Numbers are unsigned, and both bounds are allowed. */
#define expect_within(who, got, low, high, ...) \
	expect_measured(NULL, who, got, low, high, __VA_ARGS__)
#define expect_at_least(who, got, low, ...) expect_within(who, got, low, UINT64_MAX, __VA_ARGS__)
#define expect_at_most(who, got, high, ...) expect_within(who, got, 0, high, __VA_ARGS__)
/*
 * Also stores the number and its bounds, as rule_measure() does, whether it holds or not. A dead
 * PMU meets any bounds that 0 meets, so to meet such bounds is no evidence.
 */
#define expect_measured(name, who, got, low, high, ...)                                       \
	COMPARE(name, who,                                                                    \
		({ .kind = FINDING_NUMBER, .value = (got), .least = (low), .most = (high) }), \
		__VA_ARGS__)

/* For the text of a file. NULL is a file that does not exist. */
#define expect_text(who, wanted, got, ...)                                                       \
	COMPARE(NULL, who, ({ .kind = FINDING_TEXT, .expected_text = (wanted), .text = (got) }), \
		__VA_ARGS__)

/*
 * For the answer of perf_event_open: an errno, or 0 if it opened. @wanted may also be ANY_ERRNO.
 * The reproducer of such a finding is that open alone.
 */
#define expect_open(who, wanted, got, ...)                                                         \
	COMPARE(NULL, who, ({ .kind = FINDING_OPEN, .expected_error = (wanted), .error = (got) }), \
		__VA_ARGS__)
/* The same for any other call. */
#define expect_call(who, wanted, got, ...)                                                         \
	COMPARE(NULL, who, ({ .kind = FINDING_CALL, .expected_error = (wanted), .error = (got) }), \
		__VA_ARGS__)
/* The same for a call that has just @returned, with -1 and errno if it failed. */
#define expect_errno(who, returned, wanted, ...) \
	expect_call(who, wanted, (returned) == -1 ? errno : 0, __VA_ARGS__)

#define require_that(...) end_unless(expect_that(__VA_ARGS__))
#define require_equal(...) end_unless(expect_equal(__VA_ARGS__))
#define require_within(...) end_unless(expect_within(__VA_ARGS__))
#define require_at_least(...) end_unless(expect_at_least(__VA_ARGS__))
#define require_measured(...) end_unless(expect_measured(__VA_ARGS__))
#define require_open(...) end_unless(expect_open(__VA_ARGS__))
#define require_call(...) end_unless(expect_call(__VA_ARGS__))
void end_unless(bool holds);

/* The two halves of expect_that(), for a check that has more to do between them. */
bool evidence(bool holds);
#define rule_breach(who, expected_words, seen_words, ...)                     \
	record_breach(HERE, &(struct finding){ .kind = FINDING_CONDITION },   \
		      &(struct breach_details){ .offender = (who),            \
						.expected = (expected_words), \
						.seen = (seen_words),         \
						__VA_ARGS__ })

/*
 * Wraps a helper, so that its findings also name the line that called it:
 *
 *	int (open_control)(const struct probe *probe);
 *	#define open_control(...) FROM_HERE(open_control(__VA_ARGS__))
 *
 * Where helpers nest, the outermost call is named.
 */
#define FROM_HERE(call)                                                             \
	({                                                                          \
		__attribute__((cleanup(leave_helper), unused)) bool is_outermost_ = \
			enter_helper(HERE);                                         \
		call;                                                               \
	})

/* The rest serves the macros above. */

#define AS_STRING(number) #number
#define PLACE(file, line) file ":" AS_STRING(line)
#define HERE PLACE(__FILE__, __LINE__)
#define WITHOUT_PARENTHESES(...) __VA_ARGS__

#define COMPARE(name, who, values, ...)                                                            \
	({                                                                                         \
		const struct finding values_ = WITHOUT_PARENTHESES values;                         \
		compare_values(name, &values_) ||                                                  \
			record_breach(HERE, &values_,                                              \
				      &(struct breach_details){ .offender = (who), __VA_ARGS__ }); \
	})

#define EXPECT_EXACTLY(finding_kind, who, wanted, got, ...) \
	({                                                  \
		const uint64_t wanted_ = (wanted);          \
		COMPARE(NULL, who,                          \
			({ .kind = (finding_kind),          \
			   .value = (got),                  \
			   .least = wanted_,                \
			   .most = wanted_ }),              \
			__VA_ARGS__);                       \
	})

bool compare_values(const char *measurement, const struct finding *values);
/* Returns false. */
bool record_breach(const char *place, const struct finding *values,
		   const struct breach_details *details);
bool enter_helper(const char *caller);
void leave_helper(const bool *is_outermost);

#endif
