/* SPDX-License-Identifier: GPL-2.0 */
/* What a file in lib/drivers/ says of its driver, by the names of its PMUs. */
#ifndef PMUCHECK_DRIVER_H
#define PMUCHECK_DRIVER_H

#include "counter_block.h"
#include "identity.h"
#include "new_driver.h"
#include "topology.h"

struct pmu;

enum pmu_kind {
	PMU_OTHER, /* tracers, clocks and the like: nothing general is promised */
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
	/* cpumask is a plain integer, which is -1 when no CPU owns the PMU. */
	OWNER_IS_INTEGER = 1 << 12,
	/* Neither a core nor a system PMU, and yet a plain counter. */
	COUNTS = 1 << 13,
	/* It validates a group for all counters, though each SMT thread may get only half. */
	SHARED_WITH_SIBLING = 1 << 14,
	/* Distributions backport config4 along with this driver. */
	USES_CONFIG4 = 1 << 15,
	/* It may be on a die without CPUs. Then associated_cpus is empty, and any CPU owns it. */
	MAY_HAVE_NO_CPUS = 1 << 16,
	/* It has registers that set, clear, reset or select. As plain RAM, those mislead it. */
	ACTIVE_REGISTERS = 1 << 17,
	/* It watches a device that may be idle, with its clock stopped, however busy the CPUs are.
	 */
	CLOCK_MAY_STOP = 1 << 18,
	/* It counts idleness, or a device's work. Whether it moves during a check is luck. */
	MOVES_BY_CHANCE = 1 << 19,
	/* It always counts, but in steps that may be many milliseconds apart. */
	COARSE = 1 << 20,
	/* KVM's pmu_counters_test holds such CPUs to exact numbers of instructions and branches. */
	COUNTS_EXACTLY = 1 << 21,
};

/* A list of these ends with a null name. */
struct event_code {
	const char *name;
	uint64_t code;
};

/* The "name=?" terms that a driver's manual gives an event. */
struct documented_event {
	const char *glob;
	const char *parameters[8];
};

struct driver {
	const char *glob; /* the longest that matches wins */
	enum arch arch; /* if the row is for that one alone */
	enum pmu_kind kind;
	enum domain domain; /* cpumask names one CPU in each */
	unsigned int quirks;
	int fixed_type; /* where the ABI fixes it */
	int counters; /* how many events fit in a group, where the driver fixes it */
	uint64_t code_limit; /* the first invalid config, where the driver has one */

	const char *terms; /* what an open needs besides the event's own terms */
	const char *parameters; /* values for "name=?" terms that every such PMU takes */
	const char *probe; /* terms of a plain event, where the advertised ones are special */
	const char *led_events, *leader; /* a glob of events that open only under that one */
	const char *borrowed_event; /* listed, though only another instance can count it */
	const char *unrelated_formats[2]; /* sorted globs; no event uses fields of both */
	const struct documented_event *documented; /* the first match wins; ends with a null glob */

	struct {
		size_t offset;
		uint32_t running;
	} run_control; /* the register bit that starts and stops all counters */
	const struct counter_block *blocks;
	const char *const *bench_events; /* terms that reach counters which no listed event does */

	const char *clock; /* a glob of the events that count a system PMU's own clock */
	const char *memory_reads; /* the same, for what a memory controller reads */
	unsigned int bytes_per_read; /* if that has no scale in sysfs */

	const struct driver_file *file; /* set by the look-up */
	const struct new_driver *as_new; /* if the user's file stands in for its row */

	/* If this CPU should have such a PMU: the module and the option that give it. Else NULL. */
	const char *(*provider)(const struct identity *identity);
	/* Adjusts the PMU's copy of this row, by what a glob cannot tell. */
	void (*refine)(struct pmu *pmu);
};

/* The rows of one file. An array, so that its name alone gives its address. */
typedef const struct driver_file {
	const struct driver *rows;
	size_t nr_rows;
} driver_file_t[1];

/* For a system PMU, MACHINE means that cpumask names exactly one CPU. */
#define SYSTEM_PMU(name, in, ...) \
	{ .glob = name, .kind = PMU_SYSTEM, .domain = DOMAIN_##in, __VA_ARGS__ }
#define CORE_PMU(name, ...) { .glob = name, .kind = PMU_CORE, __VA_ARGS__ }
#define OTHER_PMU(name, ...) { .glob = name, .kind = PMU_OTHER, __VA_ARGS__ }
/* Ends lib/drivers/NAME.c. The Makefile finds the file. */
#define DRIVER_FILE(name, rows) driver_file_t name##_driver = { { rows, COUNT_OF(rows) } }

#endif
