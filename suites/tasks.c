// SPDX-License-Identifier: GPL-2.0
/* An event follows its task: to its children, through exec, and from CPU to CPU. */
#include "engine/rule.h"

SUITE_MAIN("tasks", "the software PMU, or a core PMU")
