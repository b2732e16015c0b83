// SPDX-License-Identifier: GPL-2.0
/* Counters count what they say, under workloads whose counts are known. */
#include "engine/rule.h"

SUITE_MAIN("accuracy", "a core or system PMU")
