/* SPDX-License-Identifier: GPL-2.0 */
/* Puts findings and tags in words. Each call gives a heap string, and any wording may change. */
#ifndef PMUCHECK_SENTENCES_H
#define PMUCHECK_SENTENCES_H

#include "finding.h"
#include "tag.h"

/* These two go by the finding's values, where it has no words of the rule's own. */
char *expected_sentence(const struct finding *finding);
char *seen_sentence(const struct finding *finding);
/* "it opened", or "refused with EINVAL" */
char *outcome_sentence(enum finding_kind kind, int error);
char *tag_sentence(struct tag tag);

#endif
