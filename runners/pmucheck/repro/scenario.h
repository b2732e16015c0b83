/* SPDX-License-Identifier: GPL-2.0 */
/* The reproducer of a scenario: its steps, and the code that plays them. */
#ifndef PMUCHECK_REPRO_SCENARIO_H
#define PMUCHECK_REPRO_SCENARIO_H

#include "formats/record.h"
#include "scenario/steps.h"

/* Reads the first of the result's scenarios. Returns false if its steps are traced calls. */
bool read_scenario(const struct record *record, const struct result *result,
		   struct counter *counter, struct scenario *scenario);
void put_scenario(const struct counter *counter, const struct scenario *scenario);

#endif
