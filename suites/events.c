// SPDX-License-Identifier: GPL-2.0
/* What is advertised opens, and what belongs to another PMU is declined. */
#include "engine/rule.h"

SUITE_MAIN("events", "any PMU")
