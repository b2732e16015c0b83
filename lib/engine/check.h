/* SPDX-License-Identifier: GPL-2.0 */
/* Runs one rule on one PMU, and gives it its verdict. */
#ifndef PMUCHECK_CHECK_H
#define PMUCHECK_CHECK_H

#include "ledger.h"
#include "rule.h"

/* For a rule that needs only the model. */
struct result check_offline(const struct rule *rule, const struct pmu *pmu, const char *name);
/* For a live rule, in the process that was made for it. */
NORETURN void check_live(const struct rule *rule, const struct pmu *pmu, const char *name,
			 struct ledger *ledger);
/* Settles the verdict of a @result that has had its entries. */
void check_conclude(const struct rule *rule, bool has_evidence, struct result *result);

#endif
