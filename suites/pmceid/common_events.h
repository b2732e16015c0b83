/* SPDX-License-Identifier: GPL-2.0 */
/* The architecture's common events, and which of them a PMU's CPUs implement. */
#ifndef PMUCHECK_PMCEID_COMMON_EVENTS_H
#define PMUCHECK_PMCEID_COMMON_EVENTS_H

#include "drivers/arm_pmuv3.h"
#include "probes/contract.h"

#define NO_ORACLE \
	"user space cannot read PMCEID; load pmucheck_pmceid.ko (make module), or give --pmceid"

/* Those that a check has to name. */
enum {
	SW_INCR = 0x00,
	L1I_CACHE_REFILL = 0x01,
	L1I_TLB_REFILL = 0x02,
	L1D_CACHE_REFILL = 0x03,
	L1D_CACHE = 0x04,
	L1D_TLB_REFILL = 0x05,
	INST_RETIRED = 0x08,
	PC_WRITE_RETIRED = 0x0c,
	BR_MIS_PRED = 0x10,
	CPU_CYCLES = 0x11,
	BR_PRED = 0x12,
	L1I_CACHE = 0x14,
	L2D_CACHE = 0x16,
	L2D_CACHE_REFILL = 0x17,
	INST_SPEC = 0x1b,
	BUS_CYCLES = 0x1d,
	CHAIN = 0x1e,
	BR_RETIRED = 0x21,
	BR_MIS_PRED_RETIRED = 0x22,
	STALL_FRONTEND = 0x23,
	STALL_BACKEND = 0x24,
	L1D_TLB = 0x25,
	L1I_TLB = 0x26,
	LL_CACHE_RD = 0x36,
	LL_CACHE_MISS_RD = 0x37,
};

/* Names came to the driver in batches. */
struct name_batch {
	enum feature feature;
	const struct event_code *events; /* ends with a null name */
};

#define NR_NAME_BATCHES 4
extern const struct name_batch name_batches[NR_NAME_BATCHES];

#define for_each_name(event, batch) \
	for (const struct event_code *event = (batch)->events; event->name; event++)

struct pmceid {
	uint64_t id[2];
	bool is_independent; /* false: only what sysfs offers */
};

/* "l2d_cache (0x16)" */
const char *common_event_text(uint64_t code);
/* Whether PMCEID has a bit for @code. */
bool is_common_event(uint64_t code);
bool implements(const struct pmceid *pmceid, uint64_t code);
/* What all of the PMU's CPUs implement. Skips the rule if only the driver can tell. */
struct pmceid independent_pmceid(const struct pmu *pmu);
/* The same, but falls back on sysfs, with a note. */
struct pmceid best_pmceid(const struct pmu *pmu);

#endif
