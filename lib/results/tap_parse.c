// SPDX-License-Identifier: GPL-2.0
#include "tap_parse.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"

/* The value of "# key: value". An editor may have trimmed the space from an empty one. */
static const char *value_of(const char *line, const char *key)
{
	const char *rest = after_prefix(line + 2, key);

	return rest && *rest == ':' ? rest + 1 + (rest[1] == ' ') : NULL;
}

/* Moves past @label and its number, if both are there. */
static bool scan_labelled(const char **cursor, const char *label, uint64_t *number)
{
	const char *rest = after_prefix(*cursor, label);

	if (!rest || !scan_digits(&rest, 10, number))
		return false;
	*cursor = rest;
	return true;
}

/* A line that noise has damaged gives no number, rather than a wrong one. */
static void parse_measurement(struct result *pending, const char *text)
{
	size_t length = strspn(text, MEASUREMENT_NAME_BYTES);
	uint64_t value, least = 0, most = UINT64_MAX;
	const char *rest = text + length;
	char *name;

	if (!length || !scan_labelled(&rest, " ", &value))
		return;
	scan_labelled(&rest, " least ", &least);
	scan_labelled(&rest, " most ", &most);
	if (*rest)
		return;
	name = allocated(strndup(text, length));
	result_measure(pending, name, value, least, most);
	free(name);
}

static void parse_tag(struct tag *tag, const char *text)
{
	char *subject = xstrdup(text), *name = strsep(&subject, " ");

	/* It has one already if the line between the two was lost. */
	if (!tag->kind)
		tag_set(tag, tag_named(name), subject);
	free(name);
}

static void parse_diagnostic(struct result *pending, const char *line)
{
	struct finding *last =
		pending->findings ? &pending->findings[pending->nr_findings - 1] : NULL;
	const char *value;

	if (value_of(line, "verdict")) {
		/* It opens a result's diagnostics; any before it belong to a lost line. */
		result_free(pending);
		pending->verdict = verdict_named(value_of(line, "verdict"));
		return;
	}
	if (value_of(line, "offender"))
		result_add(pending, &(struct finding){ .offender = value_of(line, "offender"),
						       .expected = "",
						       .seen = "" });
	else if (value_of(line, "expected") && last)
		result_set_text((char **)&last->expected, value_of(line, "expected"));
	else if (value_of(line, "seen") && last)
		result_set_text((char **)&last->seen, value_of(line, "seen"));
	else if (value_of(line, "data") && last)
		finding_read_data(last, value_of(line, "data"));
	else if (value_of(line, "cause"))
		result_set_text(&pending->cause, value_of(line, "cause"));
	else if (value_of(line, "cause-tag"))
		parse_tag(&pending->tag, value_of(line, "cause-tag"));
	else if (value_of(line, "reproduce-tag"))
		parse_tag(&pending->reproducer, value_of(line, "reproduce-tag"));
	else if (value_of(line, "note"))
		result_note(pending, "%s", value_of(line, "note"));
	else if (value_of(line, "note-tag") && pending->notes)
		parse_tag(&pending->notes[pending->nr_notes - 1].tag, value_of(line, "note-tag"));
	else if (value_of(line, "measured"))
		parse_measurement(pending, value_of(line, "measured"));
	else if (value_of(line, "steps"))
		strings_add(&pending->steps, printable_copy(value_of(line, "steps")));
	/* The head of a run has a "source" too. */
	for (enum advice kind = 0; kind < NR_ADVICE && pending->verdict != VERDICT_PASS; kind++)
		if (value_of(line, advice_keys[kind]))
			result_set_text(&pending->advice[kind], value_of(line, advice_keys[kind]));
	value = value_of(line, "rule") ? value_of(line, "rule") : value_of(line, "warning");
	if (value)
		result_set_text(&pending->says, value);
}

/* Where a damaged line and its diagnostic disagree, the worse verdict wins. */
static enum verdict settle(bool ok, const char *directive, enum verdict stated)
{
	if (!ok || is_failure(stated))
		return stated == VERDICT_ERROR ? VERDICT_ERROR : VERDICT_FAIL;
	if (after_prefix(directive, " # SKIP"))
		return VERDICT_SKIP;
	if (after_prefix(directive, " # XFAIL"))
		return VERDICT_KNOWN;
	return stated == NR_VERDICTS ? VERDICT_PASS : stated;
}

bool tap_parse_line(struct tap_parser *parser, const char *line, struct result *result)
{
	const char *failed = after_prefix(line, "not ");
	const char *name = after_prefix(failed ? failed : line, "ok ");
	uint64_t number;
	size_t length;

	if (after_prefix(line, "# "))
		parse_diagnostic(&parser->pending, line);
	if (!name || !scan_digits(&name, 10, &number) || *name++ != ' ')
		return false;
	length = strspn(name, RESULT_NAME_BYTES);
	if (!length || (name[length] && !after_prefix(name + length, " # ")))
		return false;
	/* After a gap, diagnostics before a plain pass are those of a result that was lost. */
	if (number > parser->number + 1 && parser->lossy && !failed && !name[length])
		result_free(&parser->pending);
	parser->number = number;
	*result = parser->pending;
	parser->pending = (struct result){ 0 };
	result->name = allocated(strndup(name, length));
	result->verdict = settle(!failed, name + length, result->verdict);
	return true;
}

void tap_parser_free(struct tap_parser *parser)
{
	result_free(&parser->pending);
}
