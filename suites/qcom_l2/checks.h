/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_QCOM_L2_CHECKS_H
#define PMUCHECK_QCOM_L2_CHECKS_H

#include "probes/contract.h"

#define NR_COLUMNS 8
#define CYCLES 0xfe
#define EVENT(code, column) ((code) << 4 | (column))

/* layout.c */
void check_formats(const struct pmu *pmu);
void check_events(const struct pmu *pmu);
void check_cluster_owners(const struct pmu *pmu);

/* opening.c */
void check_cluster_placement(const struct pmu *pmu);
void check_code_limits(const struct pmu *pmu);
void check_column_leader(const struct pmu *pmu);
void check_column_siblings(const struct pmu *pmu);
void check_software_members(const struct pmu *pmu);
void check_hardware_leader(const struct pmu *pmu);
void check_errnos(const struct pmu *pmu);
struct probe l2_event(const struct probe *control, uint64_t config, int group);
/* An event of each column; past the last one, cycles, which conflict only with themselves. */
uint64_t in_column(int column, int code);

/* running.c */
void check_column_scheduling(const struct pmu *pmu);
void check_counts_from_zero(const struct pmu *pmu);
void check_cycles_count(const struct pmu *pmu);

#endif
