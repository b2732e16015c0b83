// SPDX-License-Identifier: GPL-2.0
/* Counts and times are right. No verdict here rests on how fast or how idle the machine is. */
#include "engine/rule.h"

SUITE_MAIN("counting", "a PMU that counts")
