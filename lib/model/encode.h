/* SPDX-License-Identifier: GPL-2.0 */
/* From the text in format/ and events/ to the bits of perf_event_attr, as perf does it. */
#ifndef PMUCHECK_ENCODE_H
#define PMUCHECK_ENCODE_H

#include <limits.h>

#include "pmu.h"

/* One of the comma-separated parts of an event. */
struct term {
	char name[NAME_MAX + 1];
	uint64_t value; /* 1 if none is given */
	bool is_parameter; /* "name=?": the user supplies the value */
	bool malformed;
};

struct encoding {
	uint64_t config[NR_CONFIG_WORDS];
	bool has_parameters; /* which are left at zero */
};

/* Reads the term at *@cursor and moves on; false when none is left. "" is one malformed term. */
bool next_term(const char **cursor, struct term *term);
/*
 * Finds where a term goes: a format, or a word that perf knows by itself. Returns false if the
 * name is unknown. The mask is 0 for "period" and the like, and for a malformed format.
 */
bool term_field(const struct pmu *pmu, const char *name, struct field *field);
/* Adds @terms to @encoding. Returns false if a term is malformed, unknown or too large. */
bool encode_terms(const struct pmu *pmu, const char *terms, struct encoding *encoding);
/* Sets @encoding to @event's. Returns false if it is malformed, or needs a parameter. */
bool encode_event(const struct pmu *pmu, const struct event *event, struct encoding *encoding);

#endif
