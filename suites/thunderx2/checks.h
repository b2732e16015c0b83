/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_THUNDERX2_CHECKS_H
#define PMUCHECK_THUNDERX2_CHECKS_H

#include "units.h"

/* layout.c */
void check_name(const struct pmu *pmu);
void check_sockets(const struct pmu *whole);
void check_format(const struct pmu *pmu);
void check_events(const struct pmu *pmu);
void check_cpumask_node(const struct pmu *pmu);

/* opening.c */
void check_placement(const struct pmu *pmu);
void check_code_range(const struct pmu *pmu);
void check_format_usable(const struct pmu *pmu);
void check_counters(const struct pmu *pmu);
void check_errnos(const struct pmu *pmu);

/* traffic.c */
void check_keeps_counting(const struct pmu *pmu);

/* driven.c */
void check_programs_code(const struct pmu *pmu);
void check_exact_counts(const struct pmu *pmu);
void check_wraps(const struct pmu *pmu);
void check_polls(const struct pmu *pmu);
void check_stop_spares_others(const struct pmu *pmu);
void check_start_spares_others(const struct pmu *pmu);

#endif
