/* SPDX-License-Identifier: GPL-2.0 */
/* How a defect shows in a result. The register, and through `pmucheck match` the lab, use this. */
#ifndef PMUCHECK_SIGN_H
#define PMUCHECK_SIGN_H

#include "result.h"

struct sign {
	const char *results, *offender; /* globs; with no offender, any */
};

/* What tells a defect from another with the same signs. All that is not NULL must hold. */
struct evidence {
	const char *fields[NR_FINDING_FIELDS]; /* globs of the finding's own */
	const char *measured; /* a glob of one of the result's measurements, as TAP has it */
	/* Words of the kernel's report. Users' files may also quote the result's own sentences. */
	const char *seen;
};

/* With a final '+', as in a call trace, @seen is the whole name of a function. */
bool has_seen(const char *text, const char *seen);
/* @finding is one of @result's, or NULL if that has none. */
bool sign_fits(const struct sign *sign, const struct evidence *evidence,
	       const struct result *result, const struct finding *finding);

#endif
