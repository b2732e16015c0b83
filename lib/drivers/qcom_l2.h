/* SPDX-License-Identifier: GPL-2.0 */
/* The matrix of events that Qualcomm's L2 PMU chooses from. */
#ifndef PMUCHECK_DRIVERS_QCOM_L2_H
#define PMUCHECK_DRIVERS_QCOM_L2_H

#include "model/pmu.h"

#define NR_COLUMNS 8
#define CYCLES 0xfe
#define EVENT(code, column) ((code) << 4 | (column))

bool is_qcom_l2(const struct pmu *pmu);

#endif
