// SPDX-License-Identifier: GPL-2.0
#include "field.h"

#include <string.h>

int scan_config_word(const char **cursor)
{
	const char *rest = after_prefix(*cursor, "config");

	if (!rest)
		return -1;
	*cursor = rest;
	return *rest >= '1' && *rest < '0' + NR_CONFIG_WORDS ? *(*cursor)++ - '0' : 0;
}

const char *parse_format(const char *text, struct field *field)
{
	int word = scan_config_word(&text);
	uint64_t mask = 0;

	*field = (struct field){ 0 };
	if (word < 0 || *text++ != ':')
		return "no config word and colon at the start";
	do {
		uint64_t low, high;

		text += strspn(text, " ");
		if (!scan_digits(&text, 10, &low))
			return "a bit number is missing";
		high = low;
		if (*text == '-') {
			text++;
			if (!scan_digits(&text, 10, &high))
				return "a range has no end";
		}
		if (low > 63 || high > 63)
			return "a bit is above 63";
		if (high < low)
			return "a range runs backwards";
		mask |= (~0ULL >> (63 - high)) & (~0ULL << low);
		text += strspn(text, " ");
	} while (*text++ == ',');
	if (text[-1])
		return "stray text follows the bits";
	*field = (struct field){ word, mask };
	return NULL;
}

bool field_holds(struct field field, uint64_t value)
{
	int width = __builtin_popcountll(field.mask);

	return width == 64 || !(value >> width);
}

uint64_t field_pack(struct field field, uint64_t value)
{
	uint64_t word = 0;

	for (uint64_t rest = field.mask; rest && value; rest &= rest - 1, value >>= 1)
		if (value & 1)
			word |= rest & -rest;
	return word;
}

uint64_t field_unpack(struct field field, uint64_t word)
{
	uint64_t value = 0, bit = 1;

	for (uint64_t rest = field.mask; rest; rest &= rest - 1, bit <<= 1)
		if (word & rest & -rest)
			value |= bit;
	return value;
}
