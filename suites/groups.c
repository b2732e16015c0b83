// SPDX-License-Identifier: GPL-2.0
/* A group is scheduled whole or not at all, so a driver must refuse at open what can never run. */
#include "engine/rule.h"

SUITE_MAIN("groups", "a hardware PMU")
