/* SPDX-License-Identifier: GPL-2.0 */
/* The rules, as the suites themselves describe them. */
#ifndef PMUCHECK_CATALOGUE_H
#define PMUCHECK_CATALOGUE_H

#include "rule_text.h"

/* Asks every suite, once. Dies if one does not answer. @with_own adds the runner's own rules. */
const struct catalogue *catalogue_load(bool with_own);
/* A few words on what a rule's .oracle stands for; NULL if it is none. */
const char *oracle_meaning(const char *oracle);
/* Whether @name is @rule's: "suite", "suite.rule", or "suite.pmu.rule" with any PMU. */
bool names_rule(const char *name, const struct rule_text *rule);

#endif
