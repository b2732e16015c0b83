// SPDX-License-Identifier: GPL-2.0
#include "result.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "sentences.h"
#include "splat.h"

static const char *const verdict_names[NR_VERDICTS] = {
	[VERDICT_PASS] = "pass", [VERDICT_FAIL] = "fail",   [VERDICT_WARN] = "warn",
	[VERDICT_SKIP] = "skip", [VERDICT_KNOWN] = "known", [VERDICT_ERROR] = "error",
};

const char *const advice_keys[NR_ADVICE] = { "source", "fix", "owner", "reproduce" };

const char *verdict_name(enum verdict verdict)
{
	return verdict_names[verdict];
}

enum verdict verdict_named(const char *name)
{
	enum verdict verdict = VERDICT_PASS;

	while (verdict < NR_VERDICTS && strcmp(name, verdict_names[verdict]) != 0)
		verdict++;
	return verdict;
}

bool is_failure(enum verdict verdict)
{
	return verdict == VERDICT_FAIL || verdict == VERDICT_ERROR;
}

void result_set_text(char **field, const char *text)
{
	char *old = *field;

	*field = text ? printable_copy(text) : NULL;
	free(old);
}

struct result result_new(const char *name, enum verdict verdict, const char *cause)
{
	struct result result = { .name = printable_copy(name), .verdict = verdict };

	result_set_text(&result.cause, cause);
	return result;
}

void result_set_cause(struct result *result, struct tag tag)
{
	char *sentence = tag.kind || tag.detail ? tag_sentence(tag) : NULL;

	result_set_text(&result->cause, sentence);
	tag_set(&result->tag, tag.kind, tag.subject);
	free(sentence);
}

void result_make_error(struct result *result, const char *cause)
{
	bool has_earlier = result->verdict == VERDICT_ERROR && result->cause;
	char *both = has_earlier ? xasprintf("%s; %s", cause, result->cause) : xstrdup(cause);

	result->verdict = VERDICT_ERROR;
	result_set_cause(result, (struct tag){ .detail = both });
	free(both);
}

struct finding *result_add(struct result *result, const struct finding *finding)
{
	struct finding *added = APPEND(result->findings, result->nr_findings), worded = *finding;
	char *expected = expected_sentence(finding), *seen = seen_sentence(finding);

	if (strcmp(finding->offender, KERNEL_LOG) == 0)
		splat_hide_task(seen);
	worded.expected = expected;
	worded.seen = seen;
	*added = finding_copy(&worded);
	free(expected);
	free(seen);
	return added;
}

void result_add_finding(struct result *result, const char *offender, const char *expected,
			const char *seen)
{
	result_add(result, &(struct finding){ FINDING_CONDITION, offender, .expected = expected,
					      .seen = seen });
}

struct note *result_note(struct result *result, const char *format, ...)
{
	struct note *note = APPEND(result->notes, result->nr_notes);
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	note->text = printable_copy(text);
	free(text);
	return note;
}

void result_add_note(struct result *result, struct tag tag)
{
	char *sentence = tag_sentence(tag);

	tag_set(&result_note(result, "%s", sentence)->tag, tag.kind, tag.subject);
	free(sentence);
}

static void free_note(struct note *note)
{
	free(note->text);
	tag_set(&note->tag, TAG_NONE, NULL);
}

/* A stored note may name its defect in other words than ours. */
static bool say_the_same(const struct note *one, const struct note *other)
{
	if (one->tag.kind == TAG_DEFECT && other->tag.kind == TAG_DEFECT)
		return strcmp(one->tag.subject, other->tag.subject) == 0;
	return strcmp(one->text, other->text) == 0;
}

void result_note_once(struct result *result, struct tag tag)
{
	struct note *last;

	result_add_note(result, tag);
	last = &result->notes[result->nr_notes - 1];
	for_each(note, result->notes, result->nr_notes - 1) {
		if (say_the_same(note, last)) {
			free_note(last);
			result->nr_notes--;
			return;
		}
	}
}

const struct note *result_find_note(const struct result *result, enum tag_kind kind)
{
	for_each_note(note, result)
		if (note->tag.kind == kind)
			return note;
	return NULL;
}

void result_drop_notes(struct result *result, enum tag_kind kind)
{
	size_t kept = 0;

	for_each_note(note, result) {
		if (note->tag.kind == kind)
			free_note(note);
		else
			result->notes[kept++] = *note;
	}
	result->nr_notes = kept;
}

void result_measure(struct result *result, const char *name, uint64_t value, uint64_t least,
		    uint64_t most)
{
	for_each_measurement(earlier, result) {
		if (strcmp(earlier->name, name) == 0) {
			*earlier = (struct measurement){ earlier->name, value, least, most };
			return;
		}
	}
	*APPEND(result->measurements, result->nr_measurements) =
		(struct measurement){ printable_copy(name), value, least, most };
}

const struct measurement *result_measurement(const struct result *result, const char *name)
{
	for_each_measurement(measured, result)
		if (strcmp(measured->name, name) == 0)
			return measured;
	return NULL;
}

char *measurement_text(const struct measurement *measured)
{
	char least[32] = "", most[32] = "";

	if (measured->least)
		snprintf(least, sizeof(least), " least %" PRIu64, measured->least);
	if (measured->most != UINT64_MAX)
		snprintf(most, sizeof(most), " most %" PRIu64, measured->most);
	return xasprintf("%s %" PRIu64 "%s%s", measured->name, measured->value, least, most);
}

struct result result_copy(const struct result *original)
{
	struct result copy = result_new(original->name, original->verdict, original->cause);

	result_set_text(&copy.says, original->says);
	tag_set(&copy.tag, original->tag.kind, original->tag.subject);
	tag_set(&copy.reproducer, original->reproducer.kind, NULL);
	for_each_finding(finding, original)
		result_add(&copy, finding);
	for_each_note(note, original)
		tag_set(&result_note(&copy, "%s", note->text)->tag, note->tag.kind,
			note->tag.subject);
	for_each_measurement(measured, original)
		result_measure(&copy, measured->name, measured->value, measured->least,
			       measured->most);
	for (enum advice kind = 0; kind < NR_ADVICE; kind++)
		result_set_text(&copy.advice[kind], original->advice[kind]);
	for_each(line, original->steps.items, original->steps.count)
		strings_add(&copy.steps, xstrdup(*line));
	return copy;
}

bool result_has_splat(const struct result *result)
{
	for_each_finding(finding, result)
		if (finding->kind == FINDING_SPLAT)
			return true;
	return false;
}

void result_free(struct result *result)
{
	for_each_finding(finding, result)
		finding_free(finding);
	for_each_note(note, result)
		free_note(note);
	for_each_measurement(measurement, result)
		free(measurement->name);
	free(result->measurements);
	free(result->notes);
	tag_set(&result->tag, TAG_NONE, NULL);
	tag_set(&result->reproducer, TAG_NONE, NULL);
	strings_free(&result->steps);
	for_each(text, result->advice, NR_ADVICE)
		free(*text);
	free(result->findings);
	free(result->name);
	free(result->says);
	free(result->cause);
	*result = (struct result){ 0 };
}
