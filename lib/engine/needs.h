/* SPDX-License-Identifier: GPL-2.0 */
/* Whether the machine, the options and our privileges give a rule what it needs. */
#ifndef PMUCHECK_NEEDS_H
#define PMUCHECK_NEEDS_H

#include "rule.h"

/* Why the rule cannot run here, or an empty tag. Makes no call that a driver could see. */
struct tag unmet_need(const struct rule *rule, const struct pmu *pmu);

#endif
