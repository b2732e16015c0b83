/* SPDX-License-Identifier: GPL-2.0 */
/* What a result's cause, its reproducer or one of its notes says to a program. */
#ifndef PMUCHECK_TAG_H
#define PMUCHECK_TAG_H

#include "base/util.h"

/* After each: what its subject is, if it has one. */
enum tag_kind {
	TAG_NONE, /* only for people */
	/* Why it is a skip */
	TAG_PREREQUISITE, /* the result that reports the trouble */
	TAG_NO_ACCESS, /* to what: ANY_EVENT, "kernel" or "cpu-wide" */
	TAG_UNMET_NEED, /* "live-kernel", "real-hardware", "thorough" or "disruptive" */
	TAG_OLD_RELEASE, /* the release that has the feature; a note too */
	TAG_KNOWN_CRASH, /* the defect's summary */
	TAG_INTERRUPTED,
	TAG_UNSURE, /* it takes a fact of the device; as a note, what was assumed */
	/* Why it is a known failure */
	TAG_WAIVER,
	TAG_DEFECT, /* its summary; as a note, a defect that fits one of the findings */
	TAG_EXPECTED_DEFECT, /* its summary */
	/* Why it is an error */
	TAG_SPLAT, /* "warning", "oops" or "panic"; the error has no other cause */
	TAG_FLAKY, /* the prerequisite that passed */
	TAG_DAMAGED_LOG,
	TAG_NEVER_RAN,
	/* Notes */
	TAG_EXPIRED_WAIVER, /* its "FILE:LINE" */
	TAG_PARTLY_KNOWN,
	TAG_MISSING_FIX, /* its subject, commit and releases */
	TAG_LATER_FIX, /* the same, where only a later series has it */
	TAG_SHARED, /* the result of a like instance, whose verdict this one shares */
	TAG_FRAME, /* a line of a splat's call trace */
	TAG_TRIES, /* how many there were; the measurement "failed-tries" has those that failed */
	TAG_VALIDATED, /* each of these three: names of events, with spaces between */
	TAG_ONLY_MOVED,
	TAG_NOT_VALIDATED,
	/* What the reproducer does, where it is one of these */
	TAG_SHOWS_FILE, /* prints the offender, a file of the PMU */
	TAG_MAKES_PROGRAM, /* runs `pmucheck repro`, and so needs a stored result */
	NR_TAG_KINDS
};

#define ANY_EVENT "any-event"

struct tag {
	enum tag_kind kind;
	const char *subject;
	const char *detail; /* more words for its sentence; a result does not keep them apart */
};

/* "prerequisite" */
const char *tag_name(enum tag_kind kind);
/* TAG_NONE if @name is none, as one of a later release may be. */
enum tag_kind tag_named(const char *name);
/* For a tag that owns its subject. With any kind but TAG_NONE it has one, if only an empty one. */
void tag_set(struct tag *tag, enum tag_kind kind, const char *subject);

#endif
