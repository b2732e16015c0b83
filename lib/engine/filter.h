/* SPDX-License-Identifier: GPL-2.0 */
/* --only and --skip. */
#ifndef PMUCHECK_FILTER_H
#define PMUCHECK_FILTER_H

#include "base/cli.h"
#include "model/machine.h"

/* The result that --require-pmu adds, and that no filter can remove. */
#define CORE_PMU_RESULT "sysfs.system.core-pmu"

extern const struct cli_option filter_options[];

/* Whether @glob matches the result @name, or its leading parts ("uncore", "sysfs.cpu"). */
bool name_matches(const char *glob, const char *name);
/* Whether --skip names it, which does not remove CORE_PMU_RESULT. */
bool filter_skips(const char *name);
bool filter_selects(const char *name);
/* False only if no result of that suite, or of that PMU, can be selected. */
bool filter_may_select_suite(const char *suite);
bool filter_may_select_pmu(const char *pmu_name);
/* Dies if a glob matches none of @names, which are all the results on offer. */
void filter_must_match(const struct strings *names);
/* For a suite that runs alone: fails --require-pmu at once, if @plan has no result that could. */
void filter_keep_requirement(const struct machine *machine, const struct strings *plan);

#endif
