/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_BENCH_COUNTS_H
#define PMUCHECK_BENCH_COUNTS_H

#include "bench/bench.h"

/* Whether the PMU is on the bench, with a counter that wraps soon and has no interrupt. */
bool must_be_polled(const struct pmu *pmu);

#endif
