// SPDX-License-Identifier: GPL-2.0
/* perf_event_open's arguments, read() and the ioctls. */
#include "engine/rule.h"

SUITE_MAIN("calls", "the software PMU, or a core PMU")
