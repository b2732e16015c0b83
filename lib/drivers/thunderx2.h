/* SPDX-License-Identifier: GPL-2.0 */
/* The three kinds of uncore unit in a ThunderX2 socket, and the PMU names that they go by. */
#ifndef PMUCHECK_DRIVERS_THUNDERX2_H
#define PMUCHECK_DRIVERS_THUNDERX2_H

#include "model/pmu.h"

enum { L3C, DMC, CCPI2, NR_UNITS };

struct unit {
	const char *prefix;
	int counters;
	int channels; /* the driver counts on one, and multiplies */
	uint64_t code_limit;
	const char *format;
	/* Each ends with a null name, and starts with an event that memory traffic causes. */
	const struct event_code *events, *channel_events;
};

/* uncore_UNIT_SOCKET, or uncore_UNIT_SOCKET_CHANNEL in the driver's early form. */
struct unit_name {
	int socket; /* -1 if the name is malformed */
	int channel; /* -1 if there is none */
};

extern const struct unit units[NR_UNITS];

bool is_thunderx2(const struct pmu *pmu);
/* NULL for another driver's PMU. */
const struct unit *unit_of(const struct pmu *pmu);
struct unit_name parse_unit_name(const struct pmu *pmu);

#endif
