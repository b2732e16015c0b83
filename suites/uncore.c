// SPDX-License-Identifier: GPL-2.0
/* A PMU that CPUs share cannot tell whose work it counts, so it must refuse to pretend. */
#include "engine/rule.h"

SUITE_MAIN("uncore", "a system (uncore) PMU")
