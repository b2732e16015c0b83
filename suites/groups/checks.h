/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_GROUPS_CHECKS_H
#define PMUCHECK_GROUPS_CHECKS_H

#include "engine/rule.h"

/* mixed.c */
bool has_partner(const struct pmu *pmu);
void check_refuses_mixed(const struct pmu *pmu);

#endif
