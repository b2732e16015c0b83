// SPDX-License-Identifier: GPL-2.0
#include "sign.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool has_fields(const struct finding *finding, const char *const *globs)
{
	bool has_all = true;

	for (enum finding_field field = 0; field < NR_FINDING_FIELDS; field++) {
		char *text = globs[field] && finding ? finding_get(finding, field) : NULL;

		has_all &= !globs[field] || (text && glob_matches(globs[field], text));
		free(text);
	}
	return has_all;
}

static bool has_measured(const struct result *result, const char *glob)
{
	bool found = false;

	for_each_measurement(measured, result) {
		char *line = measurement_text(measured);

		found |= glob_matches(glob, line);
		free(line);
	}
	return found;
}

bool has_seen(const char *text, const char *seen)
{
	if (!ends_with(seen, "+"))
		return strstr(text, seen);
	for (const char *at = text; (at = strstr(at, seen)); at++)
		if (at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'))
			return true;
	return false;
}

static bool line_has(const char *key, const char *value, const char *words)
{
	char *line = xasprintf("%s: %s", key, value ?: "");
	bool found = value && has_seen(line, words);

	free(line);
	return found;
}

static bool has_words(const struct result *result, const struct finding *finding, const char *words)
{
	for_each_note(note, result)
		if (note->tag.kind == TAG_FRAME && has_seen(note->tag.subject, words))
			return true;
	if (finding && (line_has("offender", finding->offender, words) ||
			line_has("expected", finding->expected, words) ||
			line_has("seen", finding->seen, words)))
		return true;
	if (result->verdict == VERDICT_WARN)
		return line_has("warning", result->says, words);
	/* The cause of a known failure is a waiver's, and no sign of anything. */
	return result->verdict == VERDICT_ERROR && line_has("cause", result->cause, words);
}

bool sign_fits(const struct sign *sign, const struct evidence *evidence,
	       const struct result *result, const struct finding *finding)
{
	if (!glob_matches(sign->results, result->name))
		return false;
	if (sign->offender && !(finding && glob_matches(sign->offender, finding->offender)))
		return false;
	return has_fields(finding, evidence->fields) &&
	       (!evidence->measured || has_measured(result, evidence->measured)) &&
	       (!evidence->seen || has_words(result, finding, evidence->seen));
}
