// SPDX-License-Identifier: GPL-2.0
/* The POWER core PMU is the one that the PVR calls for, with that generation's events. */
#include "engine/rule.h"

SUITE_MAIN("powerpc", "a POWER CPU")
