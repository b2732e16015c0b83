/* SPDX-License-Identifier: GPL-2.0 */
/* The bench's checks that more than one suite has a rule for. */
#ifndef PMUCHECK_BENCH_CHECKS_H
#define PMUCHECK_BENCH_CHECKS_H

#include "bench.h"

/* For a rule's .applies */
bool is_on_bench(const struct pmu *pmu);
bool must_be_polled(const struct pmu *pmu);

void check_programs(const struct pmu *pmu);
/* Returns the bench, all of whose events still run. */
struct bench *check_exact_counts(const struct pmu *pmu);
void check_restarts(struct bench *bench);
void check_wraps(const struct pmu *pmu);
void check_polls(const struct pmu *pmu);
void check_stop_spares_others(const struct pmu *pmu);
void check_start_spares_others(const struct pmu *pmu);

#endif
