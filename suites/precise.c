// SPDX-License-Identifier: GPL-2.0
/* Samples that the hardware takes itself, of one instruction. */
#include "engine/rule.h"

SUITE_MAIN("precise", "PEBS, IBS or POWER's marked events")
