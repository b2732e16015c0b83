/* SPDX-License-Identifier: GPL-2.0 */
/* A result's name: suite.pmu.rule. */
#ifndef PMUCHECK_RESULT_NAME_H
#define PMUCHECK_RESULT_NAME_H

#include "base/util.h"

#define RESULT_NAME_BYTES "abcdefghijklmnopqrstuvwxyz0123456789_-."

/* The result that --require-pmu adds, and that no filter can remove. */
#define CORE_PMU_RESULT "sysfs.system.core-pmu"

enum name_part { NAME_SUITE, NAME_PMU, NAME_RULE };

bool is_result_name(const char *name);
/* Whether the first part of @glob, or of a name, can be that of one of our results. */
bool starts_with_suite(const char *glob);
/* Valid until the next call for that part. */
const char *name_part(const char *name, enum name_part part);

#endif
