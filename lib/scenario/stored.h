/* SPDX-License-Identifier: GPL-2.0 */
/* A file of scenarios, as a person wrote it or pasted it from a log. */
#ifndef PMUCHECK_SCENARIO_STORED_H
#define PMUCHECK_SCENARIO_STORED_H

#include "steps.h"

struct scenarios {
	struct scenario *items;
	size_t count;
};

/* Dies at a mistake, naming its line. */
struct scenarios load_scenarios(const char *path);

#endif
