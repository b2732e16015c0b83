/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_PMCEID_CHECKS_H
#define PMUCHECK_PMCEID_CHECKS_H

#include "common_events.h"

/* layout.c */
void check_formats(const struct pmu *pmu);
void check_caps(const struct pmu *pmu);
void check_numbers(const struct pmu *pmu);
void check_unusable_hidden(const struct pmu *pmu);

/* implemented.c */
void check_only_implemented(const struct pmu *pmu);
void check_all_implemented(const struct pmu *pmu);
void check_required_events(const struct pmu *pmu);
void check_cacheinfo(const struct pmu *pmu);

/* generic.c: PERF_TYPE_HARDWARE and PERF_TYPE_HW_CACHE */
void check_generic_hardware(const struct pmu *pmu);
void check_generic_cache(const struct pmu *pmu);
void check_last_level(const struct pmu *pmu);
void check_generic_counts(const struct pmu *pmu);

/* opening.c: what event_init() accepts */
void check_own_cpus(const struct pmu *pmu);
void check_chain_refused(const struct pmu *pmu);
void check_exclude_modes(const struct pmu *pmu);
void check_modifiers(const struct pmu *pmu);
void check_lone_event(const struct pmu *pmu);

/* user_access.c */
void check_user_access(const struct pmu *pmu);

/* counts.c */
void check_long_frees_counters(const struct pmu *pmu);
void check_long_counts(const struct pmu *pmu);
void check_l2_counts(const struct pmu *pmu);
/* An event of the PMU's own type, by its number. */
struct probe raw_probe(const struct pmu *pmu, uint64_t code);
/* Runs both as one group. Returns false if that cannot be opened or finds no counters. */
bool expect_same_counts(const struct probe *first, const char *first_name,
			const struct probe *second, const char *second_name);

#endif
