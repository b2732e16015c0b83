/* SPDX-License-Identifier: GPL-2.0 */
/* The matrix of events that the L2 PMU chooses from. */
#ifndef PMUCHECK_QCOM_L2_COLUMNS_H
#define PMUCHECK_QCOM_L2_COLUMNS_H

#include "probes/contract.h"

#define NR_COLUMNS 8
#define CYCLES 0xfe
#define EVENT(code, column) ((code) << 4 | (column))

bool is_qcom_l2(const struct pmu *pmu);
struct probe l2_event(const struct probe *control, uint64_t config, int group);
/* An event of each column; past the last one, cycles, which conflict only with themselves. */
uint64_t in_column(int column, int code);

#endif
