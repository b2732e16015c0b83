/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_EVENTS_CHECKS_H
#define PMUCHECK_EVENTS_CHECKS_H

#include "engine/rule.h"

/* opening.c */
void check_opens(const struct pmu *pmu);

#endif
