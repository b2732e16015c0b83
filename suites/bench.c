// SPDX-License-Identifier: GPL-2.0
/* Plays the hardware of any system PMU whose registers are RAM. */
#include "engine/rule.h"

SUITE_MAIN("bench", "a system PMU that pmucheck.registers= declares")
