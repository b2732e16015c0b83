/* SPDX-License-Identifier: GPL-2.0 */
/* Events by number, and whether two of them count alike. */
#ifndef PMUCHECK_PMCEID_COUNTS_H
#define PMUCHECK_PMCEID_COUNTS_H

#include "common_events.h"

/* An event of the PMU's own type, by its number. */
struct probe raw_probe(const struct pmu *pmu, uint64_t code);
/* Runs both as one group. Returns false if that cannot be opened or finds no counters. */
bool expect_same_counts(const struct probe *first, const char *first_name,
			const struct probe *second, const char *second_name, int runs);

#endif
