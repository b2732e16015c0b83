// SPDX-License-Identifier: GPL-2.0
/* The buffer that samples go to, and its first page. */
#include "engine/rule.h"

SUITE_MAIN("ring", "the software PMU, or a core PMU")
