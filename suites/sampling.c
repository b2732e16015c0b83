// SPDX-License-Identifier: GPL-2.0
/* Overflows arrive, at the right distance, in records that tell the truth. */
#include "engine/rule.h"

SUITE_MAIN("sampling", "a core PMU or the software clock")
