// SPDX-License-Identifier: GPL-2.0
#include "encode.h"

#include <ctype.h>
#include <string.h>

static bool is_name_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || byte == '-' || byte == '.';
}

static const char *after_spaces(const char *text)
{
	return text + strspn(text, " ");
}

static bool scan_value(const char **cursor, struct term *term)
{
	if (strcmp(term->name, "name") == 0 || strcmp(term->name, "metric-id") == 0) {
		*cursor += strcspn(*cursor, ",");
		return true;
	}
	if (**cursor != '?')
		return scan_number(cursor, &term->value);
	++*cursor;
	term->is_parameter = true;
	term->value = 0;
	return true;
}

bool next_term(const char **cursor, struct term *term)
{
	const char *text = *cursor, *end;
	size_t length = 0;

	if (!text)
		return false;
	end = strchrnul(text, ',');
	*cursor = *end ? end + 1 : NULL;

	text = after_spaces(text);
	while (length < NAME_MAX && is_name_byte(*text))
		term->name[length++] = *text++;
	term->name[length] = '\0';
	term->value = 1;
	term->is_parameter = false;
	term->malformed = !length || isdigit((unsigned char)term->name[0]);
	text = after_spaces(text);
	if (*text == '=') {
		text = after_spaces(text + 1);
		term->malformed |= !scan_value(&text, term);
	}
	term->malformed |= after_spaces(text) != end;
	return true;
}

bool term_field(const struct pmu *pmu, const char *name, struct field *field)
{
	static const char *const settings[] = { "period", "freq", "name", "metric-id" };
	const struct format *format = pmu_format(pmu, name);
	const char *rest = name;
	int word;

	*field = format ? format->field : (struct field){ 0 };
	if (format)
		return true;
	word = scan_config_word(&rest);
	if (word >= 0 && !*rest) {
		*field = (struct field){ word, ~0ULL };
		return true;
	}
	for_each(setting, settings, COUNT_OF(settings))
		if (strcmp(name, *setting) == 0)
			return true;
	return false;
}

bool encode_terms(const struct pmu *pmu, const char *terms, struct encoding *encoding)
{
	struct field field;
	struct term term;

	while (next_term(&terms, &term)) {
		if (term.malformed || !term_field(pmu, term.name, &field))
			return false;
		if (field.mask ? !field_holds(field, term.value) : !!pmu_format(pmu, term.name))
			return false;
		encoding->config[field.word] |= field_pack(field, term.value);
		encoding->has_parameters |= term.is_parameter;
	}
	return true;
}

bool encode_event(const struct pmu *pmu, const struct event *event, struct encoding *encoding)
{
	*encoding = (struct encoding){ 0 };
	return encode_terms(pmu, event->terms, encoding) && !encoding->has_parameters;
}
