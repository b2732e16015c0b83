/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCHECK_REGS_CHECKS_H
#define PMUCHECK_REGS_CHECKS_H

#include "model/power.h"
#include "probes/expect.h"

/* masks.c */
void check_intr_mask(const struct pmu *pmu);
void check_user_mask(const struct pmu *pmu);

/* values.c */
void check_values(const struct pmu *pmu);
void check_user_from_kernel(const struct pmu *pmu);

/* arm64.c */
void check_compat_task(const struct pmu *pmu);
void check_vector_granule(const struct pmu *pmu);

/* power_interrupt.c: what the interrupt leaves in the registers */
void check_interrupt_state(const struct pmu *pmu);
void check_overflow_state(const struct pmu *pmu);
void check_siar(const struct pmu *pmu);
void check_sdar(const struct pmu *pmu);

/* power_controls.c: what the driver has put there */
void check_event_fields(const struct pmu *pmu);
void check_generic_codes(const struct pmu *pmu);
void check_branch_mode(const struct pmu *pmu);

#endif
