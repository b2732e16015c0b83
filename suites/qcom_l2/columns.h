/* SPDX-License-Identifier: GPL-2.0 */
/* Events of the L2 PMU, by their column. */
#ifndef PMUCHECK_QCOM_L2_COLUMNS_H
#define PMUCHECK_QCOM_L2_COLUMNS_H

#include "drivers/qcom_l2.h"
#include "probes/contract.h"

struct probe l2_event(const struct probe *control, uint64_t config, int group);
/* An event of each column; past the last one, cycles, which conflict only with themselves. */
uint64_t in_column(int column, int code);

#endif
