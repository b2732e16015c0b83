// SPDX-License-Identifier: GPL-2.0
/*
 * Qualcomm's L2 cache PMU. An event is 0xCCG: a code, in one of eight groups or columns, of which
 * each can count one code at a time. Cycles have a counter of their own.
 */
#include "engine/rule.h"

SUITE_MAIN("qcom_l2", "Qualcomm's L2 cache PMU, l2cache_0")
