/* SPDX-License-Identifier: GPL-2.0 */
/* One breach of a rule, as data. Its two sentences are for people, and no code reads them. */
#ifndef PMUCHECK_FINDING_H
#define PMUCHECK_FINDING_H

#include "base/util.h"

enum finding_kind {
	FINDING_UNTYPED, /* just read from a file that has only the sentences; see older.h */
	FINDING_CONDITION, /* has no values */
	FINDING_NUMBER, /* .value is outside .least to .most */
	FINDING_BITS, /* the same, in hexadecimal */
	FINDING_TEXT, /* .text is not .expected_text; NULL is a file that does not exist */
	FINDING_CALL, /* a call gave .error, and not .expected_error; 0 is success */
	FINDING_OPEN, /* the same for perf_event_open */
	FINDING_SPLAT, /* a kernel warning or a crash; for KERNEL_LOG, .seen is the kernel's line */
	NR_FINDING_KINDS
};

/* As an .expected_error: anything but success. */
#define ANY_ERRNO (-1)

/* The offender of a finding that quotes the kernel. */
#define KERNEL_LOG "kernel log"

struct finding {
	enum finding_kind kind;
	const char *offender; /* a name that never changes, since users' lists match on it */
	const char *expected, *seen;
	uint64_t value, least, most;
	const char *text, *expected_text;
	int error, expected_error;
	/* Our "FILE:LINE" of the comparison, and of the call to the helper that made it; or NULL.
	 */
	const char *place, *caller;
};

/* The address of each of its texts. */
#define FINDING_TEXTS(finding)                                                          \
	&(finding)->offender, &(finding)->expected, &(finding)->seen, &(finding)->text, \
		&(finding)->expected_text, &(finding)->place, &(finding)->caller

/* The CPU that the offender names, or -1. */
int finding_cpu(const struct finding *finding);
/*
 * The offender without the CPU of a CPU-wide event, which may differ from boot to boot. A heap
 * string.
 */
char *finding_subject(const struct finding *finding);

/* These own their text, which is printable. */
struct finding finding_copy(const struct finding *original);
void finding_free(struct finding *finding);

/* What is stored besides the offender and the sentences. */
enum finding_field {
	FIELD_KIND,
	FIELD_VALUE,
	FIELD_LEAST,
	FIELD_MOST,
	FIELD_TEXT,
	FIELD_EXPECTED_TEXT,
	FIELD_ERRNO,
	FIELD_EXPECTED_ERRNO,
	FIELD_PLACE,
	FIELD_CALLER,
	NR_FINDING_FIELDS
};

extern const char *const finding_keys[NR_FINDING_FIELDS];

/* A heap string, or NULL if the finding has no such field. */
char *finding_get(const struct finding *finding, enum finding_field field);
/* For a finding that owns its text; the kind comes first. False if @text is no such value. */
bool finding_set(struct finding *finding, enum finding_field field, const char *text);
/* All its fields in a line, "kind=number value=3 least=4 place=FILE:LINE". A heap string. */
char *finding_data(const struct finding *finding);
/* Reads that into an untyped finding. A damaged line leaves it untyped. */
void finding_read_data(struct finding *finding, const char *line);

#endif
