// SPDX-License-Identifier: GPL-2.0
/* Generated scenarios, judged by a model of what Linux promises. */
#include "engine/rule.h"

SUITE_MAIN("scenarios", "the software PMU, or a core PMU")
