// SPDX-License-Identifier: GPL-2.0
/* How a program learns of samples, and how often they come. */
#include "engine/rule.h"

SUITE_MAIN("delivery", "the software PMU, or a core PMU")
