/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_UNCORE_CHECKS_H
#define PMUCHECK_UNCORE_CHECKS_H

#include "engine/rule.h"

/* scheduling.c: events that sysfs does not list. */
bool has_flags(const struct pmu *pmu);
void check_flagged_pair_runs(const struct pmu *pmu);
bool has_code_field(const struct pmu *pmu);
void check_unlisted_code_runs(const struct pmu *pmu);

/* hardware.c: what the driver does to registers that are RAM. */
void check_refusal_is_harmless(const struct pmu *pmu);
bool has_run_control(const struct pmu *pmu);
void check_stop_spares_others(const struct pmu *pmu);
bool has_dedicated_counters(const struct pmu *pmu);
void check_dedicated_counters(const struct pmu *pmu);

#endif
