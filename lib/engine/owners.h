/* SPDX-License-Identifier: GPL-2.0 */
/* Holds each skip that blames another rule to its word: that rule must not pass. */
#ifndef PMUCHECK_OWNERS_H
#define PMUCHECK_OWNERS_H

#include "results/result.h"

/* Makes @result an error if it contradicts one of the @earlier ones, as owner or as dependant. */
void owners_judge(struct result *result, const struct results *earlier);

#endif
