// SPDX-License-Identifier: GPL-2.0
#include "log_lines.h"

#include <stdlib.h>
#include <string.h>

uint64_t failures_in_totals(const char *line)
{
	const char *fail = strstr(line, " fail:"), *error = strstr(line, " error:");

	if (!after_prefix(line, "# Totals: pass:") || !fail || !strstr(line, " warn:"))
		return 0;
	return strtoull(strchr(fail, ':') + 1, NULL, 10) +
	       (error ? strtoull(strchr(error, ':') + 1, NULL, 10) : 0);
}

bool names_our_result(const char *text)
{
	return text && text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '.' &&
	       starts_with_suite(text);
}

bool is_our_result(const char *line, const char *opening)
{
	const char *rest = after_prefix(line, opening);

	return rest && names_our_result(rest + strspn(rest, "0123456789 "));
}

bool tells_of_failure(const char *line)
{
	return is_our_result(line, "not ok ") || after_prefix(line, "# verdict: fail") ||
	       after_prefix(line, "# verdict: error") || failures_in_totals(line);
}

bool parse_summarised_failure(const char *line, struct result *result)
{
	const char *failed = after_prefix(line, "# Failed ");
	const char *text = failed ?: after_prefix(line, "# Error ");
	char *name;
	bool valid;

	if (!names_our_result(text))
		return false;
	name = allocated(strndup(text, strcspn(text, ":")));
	valid = is_result_name(name);
	if (valid)
		*result = result_new(name, failed ? VERDICT_FAIL : VERDICT_ERROR,
				     "the log has this only in a summary");
	free(name);
	return valid;
}
