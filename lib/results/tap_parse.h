/* SPDX-License-Identifier: GPL-2.0 */
/* Turns our TAP back into results, a line at a time. */
#ifndef PMUCHECK_TAP_PARSE_H
#define PMUCHECK_TAP_PARSE_H

#include "result.h"

/* Starts zeroed. Holds the diagnostics seen since the last result. */
struct tap_parser {
	struct result pending;
	uint64_t number; /* of the last result */
	bool lossy; /* set by the caller: lines may be missing */
};

/* Returns true, and hands over *@result, if @line completes one. Ignores foreign lines. */
bool tap_parse_line(struct tap_parser *parser, const char *line, struct result *result);
void tap_parser_free(struct tap_parser *parser);

#endif
