// SPDX-License-Identifier: GPL-2.0
/* A PMU, and the events open on it, outlive the CPU that they were on. */
#include "engine/rule.h"

SUITE_MAIN("hotplug", "a hardware PMU")
