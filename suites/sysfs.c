// SPDX-License-Identifier: GPL-2.0
/* The files that describe a PMU to tools. Every rule here also runs on a capture. */
#include "engine/rule.h"

SUITE_MAIN("sysfs", "any PMU")
