// SPDX-License-Identifier: GPL-2.0
/* Tracepoints and probes count each hit, and no other. */
#include "engine/rule.h"

SUITE_MAIN("tracing", "the tracepoint, kprobe or uprobe PMU")
