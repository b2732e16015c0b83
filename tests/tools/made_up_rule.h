/* SPDX-License-Identifier: GPL-2.0 */
/* A live rule of the suites that exist only to test the engine. */
#ifndef PMUCHECK_MADE_UP_RULE_H
#define PMUCHECK_MADE_UP_RULE_H

#include "engine/rule.h"

#define LIVE_RULE(name, function)     \
	RULE({ .id = name,            \
	       .says = name,          \
	       .oracle = BY_ABI,      \
	       .breach = WRONG_COUNT, \
	       .whole_system = true,  \
	       .needs = LIVE_KERNEL,  \
	       .check = function })

#endif
