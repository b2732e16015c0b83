/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of a PMU driver from its source, by the name of its PMU. */
#ifndef PMUCHECK_DRIVERS_H
#define PMUCHECK_DRIVERS_H

#include "topology.h"

enum pmu_kind {
	PMU_OTHER, /* tracers, msr and the like: nothing general is promised */
	PMU_SOFTWARE,
	PMU_CORE,
	PMU_SYSTEM, /* shared between CPUs: counts only, and never for a task */
};

enum quirk {
	/* Firmware or a hypervisor decides each open, and may refuse even root. */
	FIRMWARE_DECIDES = 1 << 0,
	/* A mere open may disturb other users or the kernel, so it needs --disruptive. */
	OPEN_DISTURBS = 1 << 1,
	/* GPU drivers, whose breaches of the system PMU contract only warn. */
	LAX = 1 << 2,
	/* Some domains may have no such unit, and so no CPU in cpumask. */
	SPARSE = 1 << 3,
	NEEDS_TASK = 1 << 4,
	NEEDS_SAMPLING = 1 << 5,
	/* The perf core schedules it as software, so it may join any group. */
	SOFTWARE_CONTEXT = 1 << 6,
	/* Free-running counters: any number of events fit. */
	UNLIMITED_COUNTERS = 1 << 7,
	/* A value is a reading, and may fall. */
	MAY_DECREASE = 1 << 8,
	/* The one CPU in cpumask is in the NUMA node that ends the PMU's name. */
	NODE_IN_NAME = 1 << 9,
	NEEDS_EXCLUDE_GUEST = 1 << 10,
	/* Starting or stopping an event disturbs other users, so that needs --disruptive. */
	START_DISTURBS = 1 << 11,
};

struct driver {
	const char *glob;
	enum pmu_kind kind;
	enum domain domain; /* cpumask names one CPU in each */
	unsigned int quirks;
	int counters; /* how many events fit in a group, where the driver fixes it */
	uint64_t code_limit; /* the first invalid config, where the driver has one */
	const char *terms; /* what an open needs besides the event's own terms */
	const char *parameters; /* values for "name=?" terms that every such PMU takes */
	const char *probe; /* terms of a plain event, where the advertised ones are special */
};

/* NULL for a driver that is not in the table. */
const struct driver *find_driver(const char *pmu_name);

#endif
