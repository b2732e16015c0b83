// SPDX-License-Identifier: GPL-2.0
/* The uncore PMUs of a ThunderX2 socket: L3 cache, memory controller and socket link. */
#include "engine/rule.h"

SUITE_MAIN("thunderx2", "ThunderX2's uncore PMUs (the module thunderx2_pmu)")
