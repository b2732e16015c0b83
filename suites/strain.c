// SPDX-License-Identifier: GPL-2.0
/* PMUs come through races, suspend and the removal of their drivers. */
#include "engine/rule.h"

SUITE_MAIN("strain", "a PMU that opens events")
