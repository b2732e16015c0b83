// SPDX-License-Identifier: GPL-2.0
/* Traces that the hardware writes to the AUX area. */
#include "engine/rule.h"

SUITE_MAIN("aux", "Intel PT, BTS or Arm SPE")
