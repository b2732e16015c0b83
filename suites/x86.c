// SPDX-License-Identifier: GPL-2.0
/* What x86's PMUs have that others lack. */
#include "engine/rule.h"

SUITE_MAIN("x86", "an x86 core PMU, RAPL, or APERF and MPERF")
