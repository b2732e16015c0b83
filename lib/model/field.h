/* SPDX-License-Identifier: GPL-2.0 */
/* The bits of perf_event_attr that a file in format/ names. */
#ifndef PMUCHECK_FIELD_H
#define PMUCHECK_FIELD_H

#include "base/util.h"

#define NR_CONFIG_WORDS 5

/* Bits of one of config, config1 and so on. */
struct field {
	unsigned int word;
	uint64_t mask;
};

/* Moves past "config" or "configN", and returns N; -1 if it is neither. */
int scan_config_word(const char **cursor);
/* Returns NULL, or what is wrong with @text, in which case the mask is 0. */
const char *parse_format(const char *text, struct field *field);
bool field_holds(struct field field, uint64_t value);
/* Spreads @value over the field's bits, lowest first. */
uint64_t field_pack(struct field field, uint64_t value);
uint64_t field_unpack(struct field field, uint64_t word);

#endif
