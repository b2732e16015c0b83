// SPDX-License-Identifier: GPL-2.0
/* A sample may ask for exactly the registers that the machine has, and gets their true values. */
#include "engine/rule.h"

SUITE_MAIN("regs", "the software PMU or a core PMU")
