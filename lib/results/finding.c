// SPDX-License-Identifier: GPL-2.0
#include "finding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/errno_names.h"
#include "base/escape.h"

/* How every offender names a CPU. In a CPU-wide event, it follows the attributes' brace. */
#define ON_CPU " on CPU "

const char *const finding_keys[NR_FINDING_FIELDS] = {
	"kind",		 "value", "least",	    "most",  "text",
	"expected_text", "errno", "expected_errno", "place", "caller",
};

static const char *const kind_names[NR_FINDING_KINDS] = {
	[FINDING_CONDITION] = "condition", [FINDING_NUMBER] = "number", [FINDING_BITS] = "bits",
	[FINDING_TEXT] = "text",	   [FINDING_CALL] = "call",	[FINDING_OPEN] = "open",
	[FINDING_SPLAT] = "splat",
};

int finding_cpu(const struct finding *finding)
{
	const char *mark = strstr(finding->offender, ON_CPU);
	const char *digits = mark ? mark + strlen(ON_CPU) : "";
	uint64_t cpu;

	return scan_digits(&digits, 10, &cpu) && cpu <= INT32_MAX ? (int)cpu : -1;
}

char *finding_subject(const struct finding *finding)
{
	const char *offender = finding->offender, *brace = strstr(offender, "}" ON_CPU), *digits;

	if (!brace)
		return xstrdup(offender);
	digits = brace + strlen("}" ON_CPU);
	return xasprintf("%.*s}%s", (int)(brace - offender), offender,
			 digits + strspn(digits, "0123456789"));
}

struct finding finding_copy(const struct finding *original)
{
	struct finding copy = *original;
	const char **texts[] = { FINDING_TEXTS(&copy) };

	for_each(text, texts, COUNT_OF(texts))
		**text = **text ? printable_copy(**text) : NULL;
	return copy;
}

void finding_free(struct finding *finding)
{
	const char **texts[] = { FINDING_TEXTS(finding) };

	for_each(text, texts, COUNT_OF(texts))
		free((void *)**text);
}

static char *number_field(const struct finding *finding, uint64_t number)
{
	if (finding->kind == FINDING_BITS)
		return xasprintf("0x%" PRIx64, number);
	return finding->kind == FINDING_NUMBER ? xasprintf("%" PRIu64, number) : NULL;
}

static char *errno_field(const struct finding *finding, int error)
{
	if (finding->kind != FINDING_CALL && finding->kind != FINDING_OPEN)
		return NULL;
	return xstrdup(error == ANY_ERRNO ? "any" : error ? errno_name(error) : "none");
}

static char *text_field(const char *text)
{
	return text ? xstrdup(text) : NULL;
}

char *finding_get(const struct finding *finding, enum finding_field field)
{
	switch (field) {
	case FIELD_KIND:
		return text_field(kind_names[finding->kind]);
	case FIELD_VALUE:
		return number_field(finding, finding->value);
	case FIELD_LEAST:
		return finding->least ? number_field(finding, finding->least) : NULL;
	case FIELD_MOST:
		return finding->most != UINT64_MAX ? number_field(finding, finding->most) : NULL;
	case FIELD_TEXT:
		return text_field(finding->text);
	case FIELD_EXPECTED_TEXT:
		return text_field(finding->expected_text);
	case FIELD_ERRNO:
		return errno_field(finding, finding->error);
	case FIELD_EXPECTED_ERRNO:
		return errno_field(finding, finding->expected_error);
	case FIELD_PLACE:
		return text_field(finding->place);
	default:
		return text_field(finding->caller);
	}
}

/* A kind that a later release has added still has its sentences. */
static bool set_kind(struct finding *finding, const char *name)
{
	finding->kind = FINDING_CONDITION;
	finding->most = UINT64_MAX;
	for (enum finding_kind kind = FINDING_CONDITION; kind < NR_FINDING_KINDS; kind++)
		if (strcmp(name, kind_names[kind]) == 0)
			finding->kind = kind;
	return *name;
}

static bool set_number(uint64_t *field, const char *text)
{
	return scan_number(&text, field) && !*text;
}

static bool set_errno(int *field, const char *name)
{
	*field = strcmp(name, "any") == 0 ? ANY_ERRNO : errno_named(name);
	return *field || strcmp(name, "none") == 0;
}

static bool set_text(const char **field, const char *text)
{
	free((void *)*field);
	*field = printable_copy(text);
	return true;
}

bool finding_set(struct finding *finding, enum finding_field field, const char *text)
{
	switch (field) {
	case FIELD_KIND:
		return set_kind(finding, text);
	case FIELD_VALUE:
		return set_number(&finding->value, text);
	case FIELD_LEAST:
		return set_number(&finding->least, text);
	case FIELD_MOST:
		return set_number(&finding->most, text);
	case FIELD_TEXT:
		return set_text(&finding->text, text);
	case FIELD_EXPECTED_TEXT:
		return set_text(&finding->expected_text, text);
	case FIELD_ERRNO:
		return set_errno(&finding->error, text);
	case FIELD_EXPECTED_ERRNO:
		return set_errno(&finding->expected_error, text);
	case FIELD_PLACE:
		return set_text(&finding->place, text);
	default:
		return set_text(&finding->caller, text);
	}
}

char *finding_data(const struct finding *finding)
{
	char *line = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&line, &size));

	for (enum finding_field field = 0; field < NR_FINDING_FIELDS; field++) {
		char *value = finding_get(finding, field);

		if (!value)
			continue;
		fprintf(out, "%s%s=", field ? " " : "", finding_keys[field]);
		put_escaped(out, value, strlen(value), " ");
		free(value);
	}
	fclose(out);
	return allocated(line);
}

void finding_read_data(struct finding *finding, const char *line)
{
	char *copy = xstrdup(line), *rest = copy;
	struct finding read = finding_copy(finding);
	bool is_whole = true;

	while (rest && is_whole) {
		char *value = strsep(&rest, " "), *key = strsep(&value, "=");

		is_whole = value;
		if (value)
			unescape(value);
		for (enum finding_field field = 0; is_whole && field < NR_FINDING_FIELDS; field++)
			if (strcmp(key, finding_keys[field]) == 0)
				is_whole = finding_set(&read, field, value);
	}
	free(copy);
	if (is_whole && read.kind && !finding->kind) {
		finding_free(finding);
		*finding = read;
	} else {
		finding_free(&read);
	}
}
