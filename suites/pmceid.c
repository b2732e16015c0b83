// SPDX-License-Identifier: GPL-2.0
/* An Arm PMUv3 offers events exactly where its PMCEID registers say that the CPU has them. */
#include "engine/rule.h"

SUITE_MAIN("pmceid", "an Arm core PMU")
