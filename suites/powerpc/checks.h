/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_POWERPC_CHECKS_H
#define PMUCHECK_POWERPC_CHECKS_H

#include "model/power.h"
#include "probes/expect.h"

/* driver.c: which driver runs */
void check_core_pmu(const struct pmu *whole);
void check_pmu_name(const struct pmu *pmu);
void check_native_driver(const struct pmu *pmu);
void check_name_read_only(const struct pmu *pmu);
void check_boot_message(const struct pmu *pmu);
void check_ebb_advertised(const struct pmu *pmu);

/* formats.c: the layout of an event code */
void check_formats(const struct pmu *pmu);
void check_fields_open(const struct pmu *pmu);
void check_reserved_bits(const struct pmu *pmu);

/* events.c: the codes of named events */
void check_event_codes(const struct pmu *pmu);
void check_unlisted_generic(const struct pmu *pmu);
void check_errata_events(const struct pmu *pmu);

/* constraints.c: what the hardware cannot count, alone or together */
void check_reserved_values(const struct pmu *pmu);
void check_group_conflicts(const struct pmu *pmu);
void check_fixed_counters(const struct pmu *pmu);
void check_alternatives(const struct pmu *pmu);
void check_branch_filters(const struct pmu *pmu);

#endif
