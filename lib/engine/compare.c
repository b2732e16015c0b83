// SPDX-License-Identifier: GPL-2.0
#include "compare.h"

#include <string.h>

#include "results/sentences.h"
#include "scratch.h"

static __thread const char *outermost_caller;

bool enter_helper(const char *caller)
{
	if (outermost_caller)
		return false;
	outermost_caller = caller;
	return true;
}

void leave_helper(const bool *is_outermost)
{
	if (*is_outermost)
		outermost_caller = NULL;
}

bool evidence(bool holds)
{
	check_has_evidence();
	return holds;
}

void end_unless(bool holds)
{
	if (!holds)
		rule_end();
}

static bool are_as_expected(const struct finding *values)
{
	switch (values->kind) {
	case FINDING_TEXT:
		if (values->text && values->expected_text)
			return strcmp(values->text, values->expected_text) == 0;
		return values->text == values->expected_text;
	case FINDING_CALL:
	case FINDING_OPEN:
		if (values->expected_error == ANY_ERRNO)
			return values->error;
		return values->error == values->expected_error;
	default:
		return values->least <= values->value && values->value <= values->most;
	}
}

bool compare_values(const char *measurement, const struct finding *values)
{
	bool holds = are_as_expected(values);

	if (!measurement)
		return evidence(holds);
	check_measure(measurement, values->value, values->least, values->most);
	return holds && !values->least ? true : evidence(holds);
}

bool record_breach(const char *place, const struct finding *values,
		   const struct breach_details *details)
{
	struct finding finding = *values;

	if (details->excused || details->leniency.excused)
		return false;
	finding.offender = details->offender;
	finding.expected = details->expected;
	finding.seen = details->seen;
	finding.place = place;
	finding.caller = outermost_caller;
	if (details->leniency.why)
		finding.seen = str("%s; %s", (char *)scratch_keep(seen_sentence(&finding)),
				   details->leniency.why);
	check_record(&finding, details->warns || details->leniency.warns);
	return false;
}
