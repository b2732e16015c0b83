/* SPDX-License-Identifier: GPL-2.0 */
/* If a prerequisite passes but another rule sees it fail, the PMU is flaky, which is an error. */
#ifndef PMUCHECK_PREREQUISITES_H
#define PMUCHECK_PREREQUISITES_H

#include "results/result.h"

/* Makes @result an error if it contradicts one of the @earlier ones, in either role. */
void prerequisites_judge(struct result *result, const struct results *earlier);

#endif
