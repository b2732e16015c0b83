/* SPDX-License-Identifier: GPL-2.0 */
/* The checks that need a live kernel. */
#ifndef PMUCHECK_PMCEID_CHECKS_H
#define PMUCHECK_PMCEID_CHECKS_H

#include "common_events.h"

/* generic.c: PERF_TYPE_HARDWARE and PERF_TYPE_HW_CACHE */
void generic_hardware(const struct pmu *pmu);
void generic_cache(const struct pmu *pmu);
void last_level(const struct pmu *pmu);
void generic_counts(const struct pmu *pmu);

/* opening.c: what event_init() accepts */
void own_cpus(const struct pmu *pmu);
void chain_refused(const struct pmu *pmu);
void exclude_modes(const struct pmu *pmu);
void modifiers(const struct pmu *pmu);
void lone_event(const struct pmu *pmu);

/* user_access.c */
void user_access(const struct pmu *pmu);

/* counts.c */
void long_frees_counters(const struct pmu *pmu);
void long_counts(const struct pmu *pmu);
void l2_counts(const struct pmu *pmu);
/* An event of the PMU's own type, by its number. */
struct probe raw_probe(const struct pmu *pmu, uint64_t code);
/* Runs both as one group. Returns false if that cannot be opened or finds no counters. */
bool expect_same_counts(const struct probe *first, const struct probe *second);

#endif
