/* SPDX-License-Identifier: GPL-2.0 */
/* What a failure carries for whoever has to mend it: its source, fix, component and reproducer. */
#ifndef PMUCHECK_ADVICE_H
#define PMUCHECK_ADVICE_H

#include "rule.h"

/* Does nothing unless @result is a failure or an error. */
void advise(const struct rule *rule, const struct pmu *pmu, struct result *result);
/* For an error that is a kernel's warning or oops, whatever its rule. */
void advise_on_splat(struct result *result);

#endif
